"""The Snake support package: boards, drawing, the live game and the race.

A board is a list of rows of numbers, which ../board.py defines. In reading order:

    grids       what can be pictured: a board, even a wrong one, or a list of blocks
    look        what each cell looks like. Change the snake's colours or shape here
    svg         still pictures, and the same in words; `plots` draws line plots

    canvas      the `Canvas` that students draw on; `offscreen` has its stand-ins for checks
    display     puts a picture or a widget under a cell

    game        one game in progress, driven by a student's functions
    player      the loop that ticks a game; `painter` draws it, `controls` are its buttons

    race        the race's rules, and its standings
    champion    the pilot to beat

static/ holds the scripts that run in the page, such as the one that reads the keyboard.
"""
