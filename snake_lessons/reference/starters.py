"""The broken code that students mend. `snake-lessons build` writes this file: do not edit."""

# fmt: off
STARTERS = {
"leaping_tick": r'''
def leaping_tick(board: Board, direction: str) -> str:
    """Play one tick. Return "moved", "ate", "crashed" or "won"."""
    result = step(board, direction)
    if result == "ate":
        x, y = next_position(find_cell(board, HEAD), direction)
        renumber(board)
        board[y][x] = HEAD
        if place_food(board) is None:
            return "won"
    return result
''',
"cramped_tick": r'''
def cramped_tick(board: Board, direction: str) -> str:
    """Play one tick. Return "moved", "ate", "crashed" or "won"."""
    result = step(board, direction)
    if result == "ate":
        x, y = 0, 0
        while board[y][x] != EMPTY:
            y = random.randrange(len(board))
            x = random.randrange(len(board[y]))
        board[y][x] = FOOD
    return result
''',
"frozen_steer": r'''
def frozen_steer(last_move: str, keys: list[str]) -> str:
    """Return the direction of the next move, given the keys pressed since the last one."""
    ways = {"w": "up", "a": "left", "s": "down", "d": "right"}
    for way in ["up", "left", "down", "right"]:
        ways["arrow" + way] = way
    direction = last_move
    for key in keys:
        name = key.lower()
        if safe_turn(last_move, ways[name]) == ways[name]:
            direction = ways[name]
    return direction
''',
"careless_food": r'''
def careless_food(board: Board) -> Position | None:
    """Put FOOD on a random free cell and return its position, or None if there is no room."""
    choices = []
    for y in range(len(board)):
        for x in range(len(board[y])):
            if board[y][x] != WALL:
                choices.append((x, y))
    if len(choices) == 0:
        return None
    x, y = random.choice(choices)
    board[y][x] = FOOD
    return (x, y)
''',
"ghost_game": r'''
def ghost_game(board: Board, moves: list[str]) -> int:
    """Make the moves until the snake crashes, and return the score."""
    score = 0
    for direction in moves:
        result = step(board, direction)
        if result == "ate":
            score = score + 10
        if result == "crashed":
            print("Game over")
    return score
''',
"boring_game": r'''
def boring_game() -> Board:
    """Return a new board with its border, the snake and one food."""
    board = make_board(20, 20)
    add_border(board)
    place_snake(board, [(8, 7), (8, 8), (8, 9), (8, 10)])
    random.seed(42)
    place_food(board)
    return board
''',
"lumpy_grow": r'''
def lumpy_grow(blocks: list[Block], new_head: Position) -> None:
    """Move the snake, and add a block at its tail."""
    follow_the_leader(blocks, new_head)
    spot = blocks[-1]["position"]
    blocks.append({"position": spot, "colour": blocks[-2]["colour"]})
''',
"is_victory": r'''
def is_victory(board: Board) -> bool:
    """Return True if the snake fills the board."""
    return snake_length(board) == 324
''',
}
