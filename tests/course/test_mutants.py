from collections import Counter

import pytest

from tests.course.mutants import fates

FREE_COLOUR = "The colours are the student's choice, and all five kinds still differ."
FREE_WORDS = "The words on a screen are the student's choice."
STILL_WINS = "It is another safe pilot: it wins every game of the check, within the limit."
# Every mutant that behaves differently and yet passes, with the reason why it should.
SURVIVORS = {
    "draw_walls: without canvas.fill_style = 'slategray'": "Walls may be any colour.",
    "cell_colour: elif value != FOOD:": FREE_COLOUR,
    "cell_colour: elif value < FOOD:": FREE_COLOUR,
    "crawl: without canvas.clear()": "draw_board covers every cell, so the picture is the same.",
    "crawl: canvas.sleep(299)": "The length of the wait is the student's choice.",
    "crawl: canvas.sleep(301)": "The length of the wait is the student's choice.",
    "screen_text: ... art': 'SNAKE\\nSteer with W A S Dx', 'pla": FREE_WORDS,
    "screen_text: ... 'playing': '', 'paused': 'Pausedx', 'cra": FREE_WORDS,
    "screen_text: ...  'crashed': f'Game over\\nScore: x{score}": FREE_WORDS,
    "screen_text: ... re}', 'won': f'You win!\\nScore: x{score}": FREE_WORDS,
    "screen_text: ... re}', 'quit': f'Goodbye\\nScore: x{score}": FREE_WORDS,
    "greedy_pilot: if nearest is None or distance <= nearest:": "A tie may go either way.",
    "pilot: if length > len(tour) / 2:": STILL_WINS,
    "pilot: if length >= len(tour) / 3:": STILL_WINS,
    "pilot: to_tail = steps_along(tour, head, find_cell(board, length * 1))": STILL_WINS,
    "pilot: to_tail = steps_along(tour, head, find_cell(board, length / 1))": STILL_WINS,
    "pilot: to_tail = steps_along(tour, head, find_cell(board, length // 1))": STILL_WINS,
    "pilot: to_tail = steps_along(tour, head, find_cell(board, length % 1))": STILL_WINS,
    "pilot: if longest < jump < to_food and jump + 5 < to_tail:": STILL_WINS,
    "pilot: if longest < jump <= to_food and jump + 5 <= to_tail:": STILL_WINS,
    "pilot: to_tail = steps_along(tour, head, find_cell(board, length + 0))": STILL_WINS,
    "pilot: if longest < jump <= to_food and jump * 5 < to_tail:": STILL_WINS,
    "pilot: if longest < jump <= to_food and jump + 4 < to_tail:": STILL_WINS,
    "pilot: if longest < jump <= to_food and jump + 6 < to_tail:": STILL_WINS,
}


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_the_checks_reject_the_mutants_that_behave_differently():
    results = list(fates())
    counts = Counter(fate for _, fate in results)
    assert {name for name, fate in results if fate == "different"} == set(SURVIVORS)
    assert counts["rejected"] > 1400
    assert counts["rejected"] / (counts["rejected"] + counts["different"]) >= 0.98
