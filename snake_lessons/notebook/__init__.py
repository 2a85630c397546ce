"""What a lesson's cells call, and the folder that holds a student's work.

checks      check, hint, puzzle and solution; `stills`, `games` and `replay` have the others
session     what is remembered while one notebook is open; `screen` shows the results
saved_work  the functions that have passed; `export` makes a game of them
cell_help   the explanation under a cell that stops with an error
folder      copies in the lessons; `updates`, `history` and `restorer` keep the work in them
settings    a teacher's course.toml; `handouts` and `supplies` are what students are given
lab         starts JupyterLab, whose buttons call `toolbar`; the site has `browser_kernel`
"""
