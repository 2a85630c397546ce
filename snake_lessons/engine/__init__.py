"""Decides whether an answer passes, and why not. It knows no course: a `Catalogue` brings one.

    check       one check, from top to bottom. Start here
    exercise    what an exercise is made of: cases, a model solution and a judge
    runner      tries the cases; `judges` and `scripts` compare what comes of each
    calls       the one way to call a student's code, within the `limits`
    faults      an error or an endless loop, as plain data; `explanations` says why
    diagnosis   names the mistake behind a failure, helped by a search for a `repair`
    declared    a teacher's own exercises, made from data

The model is an exercise's solution, and the answer is the student's. A case is one call to try,
and a judge compares the model with the answer in one case. The kit is this package.
"""
