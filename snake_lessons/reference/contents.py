"""Each lesson's exercises, in order. `snake-lessons build` writes this file: do not edit."""

# ruff: noqa: E501
# fmt: off
CONTENTS = {
    "00_welcome": "length_after room_inside foods_to_win",
    "01_border": "make_board add_border board_to_text draw_walls",
    "02_snake": "place_snake find_cell snake_length cell_colour draw_board",
    "03_movement": "next_position is_blocked renumber move_snake crawl",
    "04_food": "free_cells place_food grow_snake step",
    "05_input": "key_to_direction safe_turn steer new_game tick",
    "06_stripes": "stripe_colour make_stripes follow_the_leader jump_tail jump_and_repaint",
    "07_polish": "add_score food_worth delay_for make_theme screen_text next_state changed_cells",
    "08_objects": "Wall Snake Food Game DequeSnake LinkedSnake",
    "09_bug_hunt": "leaping_tick cramped_tick frozen_steer careless_food ghost_game boring_game lumpy_grow is_victory",
    "10_autopilot": "safe_directions greedy_pilot zigzag_pilot make_tour steps_along pilot",
}
