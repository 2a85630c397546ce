"""The rules of each task, and the hint for each. A failed case is told the first that fits it."""

from snake_lessons.board import EMPTY, FOOD, HEAD, WALL
from snake_lessons.engine.exercise import Rule

ARROWS = ["ArrowUp", "ArrowLeft", "ArrowDown", "ArrowRight"]

CRASH = Rule("rule_crash", 3, result="crashed")
MOVE = Rule("rule_move", 3)
MEAL = Rule("rule_meal", 3, result="ate")
PLACE_FOOD = [
    Rule("rule_full_board", 2, result=None),
    Rule("rule_place_food", 2),
]
STEER = [
    Rule("rule_no_key", 3, case="No key was pressed"),
    Rule("rule_steer", 2),
]
NEW_GAME = [Rule("rule_new_game", 2)]
TICK = [
    Rule("rule_won", 2, result="won"),
    Rule("rule_tick_with_a_meal", 2, result="ate"),
    Rule("rule_tick_without_a_meal", 3),
]
BODY = [
    Rule("rule_head", 1, line="snake.head"),
    Rule("rule_covers", 2, line="snake.covers"),
    Rule("rule_copy_of_cells", 2, line="cells"),
    Rule("rule_first_cells", 1, case=["A new snake", "Two snakes"]),
    Rule("rule_into_the_tail", 2, case="A move into the cell that the tail leaves"),
    Rule("rule_grow_and_move", 3),
]

RULES = {
    "length_after": [Rule("rule_length_after", 2)],
    "room_inside": [Rule("rule_room_inside", 2)],
    "foods_to_win": [Rule("rule_foods_to_win", 2)],
    "make_board": [Rule("rule_make_board", 2)],
    "add_border": [Rule("rule_add_border", 2)],
    "board_to_text": [Rule("rule_board_to_text", 2)],
    "draw_walls": [Rule("rule_draw_walls", 2)],
    "place_snake": [Rule("rule_place_snake", 2)],
    "find_cell": [
        Rule("rule_not_found", 2, result=None),
        Rule("rule_find_cell", 1),
    ],
    "snake_length": [Rule("rule_snake_length", 2)],
    "cell_colour": [
        Rule("rule_own_colours", 2, value=[EMPTY, WALL, HEAD, FOOD]),
        Rule("rule_body_colour", 2),
    ],
    "draw_board": [Rule("rule_draw_board", 2)],
    "next_position": [
        Rule("rule_up_and_down", 2, direction=["up", "down"]),
        Rule("rule_left_and_right", 2),
    ],
    "is_blocked": [
        Rule("rule_blocked", 2, result=True),
        Rule("rule_not_blocked", 2),
    ],
    "renumber": [Rule("rule_renumber", 2)],
    "move_snake": [CRASH, MOVE],
    "crawl": [
        Rule("rule_moves_counted", 2, problem=["wrong_result", "returned_none"]),
        Rule("rule_crawl", 3),
    ],
    "free_cells": [
        Rule("rule_no_free_cells", 2, result=[[]]),
        Rule("rule_free_cells", 2),
    ],
    "place_food": PLACE_FOOD,
    "grow_snake": [CRASH, MEAL],
    "step": [CRASH, MEAL, MOVE],
    "key_to_direction": [
        Rule("rule_arrow_keys", 1, key=ARROWS),
        Rule("rule_letter_keys", 1, case="A steering key"),
        Rule("rule_other_keys", 2),
    ],
    "safe_turn": [Rule("rule_safe_turn", 2)],
    "steer": STEER,
    "new_game": NEW_GAME,
    "tick": TICK,
    "stripe_colour": [Rule("rule_stripe_colour", 2)],
    "make_stripes": [Rule("rule_make_stripes", 3)],
    "follow_the_leader": [Rule("rule_follow_the_leader", 1)],
    "jump_tail": [Rule("rule_jump_tail", 2)],
    "jump_and_repaint": [Rule("rule_jump_and_repaint", 2)],
    "add_score": [
        Rule("rule_add_score", 2),
    ],
    "food_worth": [Rule("rule_food_worth", 2)],
    "delay_for": [Rule("rule_delay_for", 2)],
    "make_theme": [Rule("rule_make_theme", 1)],
    "screen_text": [
        Rule("rule_empty_screen", 2, state="playing"),
        Rule("rule_screen_text", 1),
    ],
    "next_state": [
        Rule("rule_quit", 2, key=["q", "Q", "Escape"]),
        Rule("rule_start", 1, state="start"),
        Rule("rule_pause", 3, state=["playing", "paused"], key=["p", "P"]),
        Rule("rule_same_state", 3),
    ],
    "changed_cells": [Rule("rule_changed_cells", 2)],
    "Wall": [
        Rule("rule_wall_edges", 2, line=["wall.blocks", "one.blocks"]),
        Rule("rule_wall_size", 1),
    ],
    "Snake": BODY,
    "Food": [
        Rule("rule_no_choices", 2, case="No room"),
        Rule("rule_food_choice", 2),
    ],
    "Game": [
        Rule("rule_game_crash", 2, case=["Into the wall", "Into its own tail"]),
        Rule("rule_game_meal", 3, case=["A meal brings new food", "The last food"]),
        Rule("rule_game_parts", 1, case="A new game with one free cell"),
        Rule("rule_game_tick", 2),
    ],
    "DequeSnake": BODY[2:],
    "LinkedSnake": [Rule("rule_links", 2)],
    "leaping_tick": TICK,
    "cramped_tick": TICK,
    "frozen_steer": STEER,
    "careless_food": PLACE_FOOD,
    "ghost_game": [Rule("rule_ghost_game", 2)],
    "boring_game": NEW_GAME,
    "lumpy_grow": [Rule("rule_lumpy_grow", 2)],
    "is_victory": [Rule("rule_is_victory", 2)],
    "safe_directions": [Rule("rule_safe_directions", 2)],
    "greedy_pilot": [
        Rule("rule_no_way_out", 3, case="No way out"),
        Rule("rule_greedy_pilot", 2),
    ],
    "zigzag_pilot": [
        Rule("rule_way_home", 1, result="up"),
        Rule("rule_odd_rows", 2, result="right"),
        Rule("rule_even_rows", 2, result="left"),
        Rule("rule_next_row", 2),
    ],
    "make_tour": [Rule("rule_make_tour", 2)],
    "steps_along": [Rule("rule_steps_along", 2)],
    "pilot": [Rule("rule_pilot", 3)],
}
