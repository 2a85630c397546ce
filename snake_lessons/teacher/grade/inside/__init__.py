"""The part of the grader that shares a process with a submission."""
