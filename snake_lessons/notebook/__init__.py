"""What a lesson's cells call, and the folder that holds a student's work.

checks          `check`, `hint`, `puzzle` and `solution`; `puzzle_box` is the puzzle's widget
stills          `show` and `plot`; `games` has `play` and `race`; `replay` has its namesake
session         what is remembered while one notebook is open
screen          shows results under a cell, from the templates that `html` fills
cell_help       explains an error in any cell; `answer_cell` notices one that was not rerun
saved_work      keeps the functions that have passed, which `excerpts` takes out of a notebook
export          makes a terminal game of those functions; `game_folder` adds a game of their own
project         tries out that game, and its tests

folder          copies the lessons into a student's folder, in its `language`
updates         carries their work into a newer lesson; `restorer` brings it in from a zip
history         keeps a notebook's earlier versions; `versions` lists them and brings one back
settings        reads a teacher's course.toml
handouts        finds the lessons as they are given out; `supplies` has the files beside them

lab             starts JupyterLab, whose buttons call `toolbar`
browser_kernel  runs cells on the web site, within `browser_guard`, on a `mirror` of the folder
storage         reads and writes files; `notebooks` and `archives` do so for notebooks and zips
"""
