"""The Snake support package: boards, drawing, the live game and the race.

Begin with ../board.py, which says what a board is. Then, in reading order:

    race        the rules of Snake, as the autopilots' race plays them, and the standings
    game        one game in progress, which calls a student's functions for every move

    look        what each cell looks like. Change the snake's colours or shape here
    svg         still pictures of boards, and the same in words for a screen reader
    grids       which of a student's values can be pictured, when a check fails
    plots       line plots, and the data for a race's replay

    controls    the buttons and texts beside the live game
    painter     draws the live game's board
    player      the live game: a loop that makes a move, and has it painted

You can skip these, which are plumbing or a puzzle of their own:

    canvas      the `Canvas` that students draw on; `offscreen` has its stand-ins for checks
    display     puts a picture or a widget under a cell
    champion    the pilot to beat

static/ holds the scripts that run in the page, such as the one that reads the keyboard.

A few names come from outside. `guarded` calls a student's code within limits, and gives its result
or a `Fault`: an error, or an endless loop. `plain` copies a value safely, and `written` turns it
into text. `Message("name")` is a sentence from ../locale/english.toml, and `_` translates a label.
"""
