"""For each diagnosis, a model-written program that triggers it."""

# ruff: noqa: E501

EXAMPLES = {
    "lookalike_in_a_text": """
        def stripe_colour(index):
            return "white" if index % 2 else "red\u00a0"
    """,
    "leftover_variable": """
        x, y = 3, 2
        def is_blocked(board, position):
            return board[y][x] not in [EMPTY, FOOD]""",
    "returns_nothing": """
        def length_after(foods):
            print(4 + foods)""",
    "return_inside_loop": """
        def find_cell(board, value):
            for y in range(len(board)):
                for x in range(len(board[y])):
                    if board[y][x] == value:
                        return (x, y)
                return None""",
    "decimal_division": """
        def stripe_colour(index):
            return ["red", "white"][index - index / 2 * 2]""",
    "not_in_place": """
        def renumber(board):
            board = [[cell + 1 if HEAD <= cell < FOOD else cell for cell in row] for row in board]""",
    "shared_rows": """
        def make_board(width, height):
            return [[EMPTY] * width] * height""",
    "hides_a_method": """
        class Food:
            def __init__(self, choices):
                self.is_at = self.position = random.choice(choices) if choices else None
            def is_at(self, position):
                return self.position == position""",
    "shared_by_all_objects": """
        class Snake:
            body = []
            def __init__(self, cells):
                self.body.extend(cells)
            def head(self):
                return self.body[0]
            def cells(self):
                return self.body""",
    "method_without_self": """
        class Food:
            def __init__(self, choices):
                self.position = random.choice(choices) if choices else None
            def is_at(position):
                return self.position == position""",
    "forgot_self": """
        class Food:
            def __init__(self, choices):
                position = random.choice(choices) if choices else None
            def is_at(self, position):
                return self.position == position""",
    "off_by_one": """
        def add_border(board):
            height, width = len(board), len(board[0])
            for x in range(width):
                board[0][x] = board[height][x] = WALL
            for y in range(height):
                board[y][0] = board[y][width] = WALL""",
    "swapped": """
        def place_snake(board, cells):
            for number, (x, y) in enumerate(cells, HEAD):
                board[x][y] = number""",
    "up_adds_to_y": """
        def next_position(position, direction):
            x, y = position
            ways = {"up": (x, y + 1), "down": (x, y - 1), "left": (x - 1, y), "right": (x + 1, y)}
            return ways[direction]""",
    "reseeds": """
        def food_worth():
            random.seed(1)
            return random.randint(1, 10)""",
    "wrong_order": """
        def grow_snake(board, direction):
            x, y = next_position(find_cell(board, HEAD), direction)
            if is_blocked(board, (x, y)):
                return "crashed"
            board[y][x] = HEAD
            renumber(board)
            return "ate"
    """,
    "changes_the_loop_variable": """
        def renumber(board):
            for row in board:
                for cell in row:
                    if HEAD <= cell < FOOD:
                        cell += 1""",
    "compares_instead_of_setting": """
        def place_snake(board, cells):
            for number, (x, y) in enumerate(cells, HEAD):
                board[y][x] == number""",
    "half_a_comparison": """
        def is_blocked(board, position):
            x, y = position
            return not (board[y][x] == EMPTY or FOOD)""",
    "two_quick_keys": """
        def steer(last_move, keys):
            direction = last_move
            for key in keys:
                direction = safe_turn(direction, key_to_direction(key, direction))
            return direction""",
    "endless_search": """
        def place_food(board):
            while True:
                x, y = random.randrange(len(board[0])), random.randrange(len(board))
                if board[y][x] == EMPTY:
                    board[y][x] = FOOD
                    return (x, y)""",
    "misplaced_food": """
        def place_food(board):
            x, y = random.randint(1, len(board[0]) - 2), random.randint(1, len(board) - 2)
            board[y][x] = FOOD
            return (x, y)""",
    "changes_then_crashes": """
        def move_snake(board, direction):
            tail_x, tail_y = find_cell(board, snake_length(board) + 1)
            board[tail_y][tail_x] = EMPTY
            x, y = next_position(find_cell(board, HEAD), direction)
            if is_blocked(board, (x, y)):
                return "crashed"

            renumber(board)
            board[y][x] = HEAD
            return "moved"
    """,
    "wrong_length": """
        def move_snake(board, direction):
            x, y = next_position(find_cell(board, HEAD), direction)
            if is_blocked(board, (x, y)):
                return "crashed"

            renumber(board)
            board[y][x] = HEAD
            return "moved"
    """,
    "renumbered_scenery": """
        def renumber(board):
            for row in board:
                for x in range(len(row)):
                    if row[x] >= HEAD:
                        row[x] += 1""",
}
