"""`snake-lessons grade`: submissions in, marks and reports out. Start with `grader`.

intake/   finds the notebooks in a download, and whose they are
running/  starts and watches a process for each notebook, and collects the verdicts
inside/   the code that runs in that process; `protocol` and `tries` serve both sides
record/   marks.db, which holds the hand-ins, the verdicts and what people have typed
results/  works out the marks from the record, and writes the sheets and pages
"""
