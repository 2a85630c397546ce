"""Decides whether an answer passes, and why not. It knows no course: a `Catalogue` brings one.

    check       one check, from top to bottom. Start here
    exercise    what an exercise is made of: cases, a model solution and a judge
    runner      tries the cases; `judges` and `scripts` compare what comes of each
    calls       the one way to call a student's code, within the `limits`
    faults      an error or an endless loop, as plain data; `explanations` says why
    diagnosis   names the mistake behind a failure, helped by a search for a `repair`
    declared    a teacher's own exercises, made from data

A model is an exercise's own solution, an answer is the student's, and the kit is this package.
"""
