"""For each sentence of a diagnosis, a model-written program that should be told it.

`# <` marks the line that the sentence must point at.
"""

# ruff: noqa: E501, RUF001

EXAMPLES = {
    "shared_rows": r"""
        def make_board(width, height):
            return [[EMPTY] * width] * height
    """,
    "missing_comma": r"""
        def key_to_direction(key, current):
            ways = {"up": ("w", "W", "ArrowUp"), "left": ("a", "A", "ArrowLeft")}
            ways["down"] = ("s", 'S' "ArrowDown")  # <
            ways["right"] = ("d", "D", "ArrowRight")
            return next((way for way in ways if key in ways[way]), current)
    """,
    "called_to_set": r"""
        def draw_board(canvas, board, size):
            for y, row in enumerate(board):
                for x, cell in enumerate(row):
                    canvas.fill_style(cell_colour(cell))  # <
                    canvas.fill_rect(x * size, y * size, size, size)
    """,
    "works_on_a_copy": r"""
        def renumber(board):
            for y in range(len(board)):
                row = board[y][:]  # <
                for x in range(len(row)):
                    if HEAD <= row[x] < FOOD:
                        row[x] += 1
    """,
    "never_read": r"""
        def draw_board(canvas, board, size):
            for y, row in enumerate(board):
                for x, cell in enumerate(row):
                    fill_style = cell_colour(cell)  # <
                    canvas.fill_rect(x * size, y * size, size, size)
    """,
    "shared_blocks": r"""
        def make_stripes(cells):
            blocks, block = [], {}
            for index, cell in enumerate(cells):
                block.update(position=cell, colour=stripe_colour(index))
                blocks.append(block)
            return blocks
    """,
    "builds_a_copy": r"""
        def renumber(board):
            return [[cell + (HEAD <= cell < FOOD) for cell in row] for row in board]
    """,
    "leftover_variable": r"""
        x, y = 3, 2
        def is_blocked(board, position):
            return board[y][x] not in [EMPTY, FOOD]
    """,
    "made_only_once": r"""
        kept = []
        def evens(numbers):
            kept.extend(n for n in numbers if n % 2 == 0)  # <
            return kept
    """,
    "unused_parameter": r"""
        def room_inside(width, height):
            return max(4, 2) * (width - 3)
    """,
    "shared_by_all_objects": r"""
        class Snake:
            body = []
            def __init__(self, cells):
                self.body.extend(cells)
            def head(self):
                return self.body[0]
            def cells(self):
                return self.body
    """,
    "hides_a_method": r"""
        class Food:
            def __init__(self, choices):
                self.is_at = self.position = random.choice(choices) if choices else None
            def is_at(self, position):
                return self.position == position
    """,
    "up_adds_to_y": r"""
        def next_position(position, direction):
            x, y = position
            ways = {"up": (x, y + 1), "down": (x, y - 1), "left": (x - 1, y), "right": (x + 1, y)}
            return ways[direction]
    """,
    "square_boards_only": r"""
        def add_border(board):
            last = len(board[1:])
            for n in range(last + 1):
                board[0][n] = board[last][n] = board[n][0] = board[n][last] = WALL
    """,
    "misspelt_text": r"""
        def stripe_colour(index):
            return "white" if index % 2 else "Red"  # <
    """,
    "needless_quotes": r"""
        def safe_turn(current, wanted):
            if {current, wanted} in [{"up", "down"}, {"left", "right"}]:
                return "current"  # <
            return wanted
    """,
    "reseeds": r"""
        def food_worth():
            random.seed(1)  # <
            return random.randint(1, 10)
    """,
    "compares_instead_of_setting": r"""
        def place_snake(board, cells):
            for number, (x, y) in enumerate(cells, HEAD):
                board[y][x] == number  # <
    """,
    "plus_after_equals": r"""
        def total(numbers):
            result = 0
            for number in numbers:
                result =+ number  # <
            return result
    """,
    "half_a_comparison": r"""
        def is_blocked(board, position):
            x, y = position
            return not (board[y][x] == EMPTY or FOOD)  # <
    """,
    "chained_question": r"""
        def evens(numbers):
            return [n for n in numbers if n % 2 in [0] == True]  # <
    """,
    "never_equal": r"""
        def snake_length(board):
            length = 0
            for row in board:
                for cell in row:
                    if row != EMPTY and WALL < cell < FOOD and row == cell:  # <
                        length += 1
            return length
    """,
    "never_none": r"""
        def place_food(board):
            free = free_cells(board)
            if free is None:  # <
                return None
            x, y = random.choice(free)
            board[y][x] = FOOD
            return (x, y)
    """,
    "always_yes": r"""
        def tick(board, direction):
            if step(board, direction):  # <
                return "ate" if place_food(board) else "won"
            return "moved"
    """,
    "decimal_division": r"""
        def stripe_colour(index):
            return ["red", "white"][index - index / 2 * 2]  # <
    """,
    "never_called": r"""
        def foods_to_win(width, height):
            return room_inside - 4  # <
    """,
    "prints_its_answer": r"""
        def length_after(foods):
            print("It is", 4 + foods)  # <
    """,
    "keeps_none": r"""
        def evens(numbers):
            kept = []
            for n in numbers:
                if n % 2 == 0:
                    kept = kept.append(n)  # <
            return kept
    """,
    "result_unused": r"""
        def length_after(foods):
            foods + 4  # <
            return foods
    """,
    "called_twice": r"""
        def place_food(board):
            free = free_cells(board)
            if free:
                x, y = random.choice(free)
                board[y][x] = FOOD
                return random.choice(free)  # <
    """,
    "method_without_self": r"""
        class Food:
            def __init__(self, choices):
                self.position = random.choice(choices) if choices else None
            def is_at(position):  # <
                return self.position == position
    """,
    "forgot_self": r"""
        class Food:
            def __init__(self, choices):
                position = random.choice(choices) if choices else None  # <
            def is_at(self, position):
                return self.position == position
    """,
    "not_in_place": r"""
        def renumber(board):
            board = [[cell + (HEAD <= cell < FOOD) for cell in row] for row in board]  # <
    """,
    "parameter_overwritten": r"""
        def count_below(limit, numbers):
            count = 0
            for limit in numbers:  # <
                count += limit < max(numbers)
            return count
    """,
    "changes_the_loop_variable": r"""
        def renumber(board):
            for row in board:
                for cell in row:
                    if HEAD <= cell < FOOD:
                        cell += 1  # <
    """,
    "changes_a_copy": r"""
        def place_snake(board, cells):
            for number, (x, y) in enumerate(cells, HEAD):
                cell = board[y][x]
                cell = number  # <
    """,
    "list_changed_in_its_loop": r"""
        def evens(numbers):
            for n in numbers:  # <
                if n % 2:
                    numbers.remove(n)
            return numbers
    """,
    "one_list_two_names": r"""
        def count_below(limit, numbers):
            big = numbers  # <
            while big and min(big) < limit:
                big.remove(min(big))
            return len(numbers) - len(big)
    """,
    "x_and_y_swapped": r"""
        def place_snake(board, cells):
            for number, (x, y) in enumerate(cells, HEAD):
                board[x][y] = number  # <
    """,
    "sides_swapped": r"""
        def make_board(width, height):
            return [[EMPTY] * height for y in range(width)]  # <
    """,
    "wrong_side": r"""
        def is_victory(board):
            return snake_length(board) == room_inside(len(board), len(board))  # <
    """,
    "number_too_big": r"""
        def food_worth():
            return random.randint(1, 11)  # <
    """,
    "value_too_big": r"""
        def add_border(board):
            for row in board:
                row[0] = row[len(row)] = WALL  # <
            for x in range(len(board[0])):
                board[0][x] = board[-1][x] = WALL
    """,
    "limit_itself": r"""
        def count_below(limit, numbers):
            return len([n for n in numbers if n <= limit])  # <
    """,
    "wrong_comparison": r"""
        def count_below(limit, numbers):
            return len([n for n in numbers if n > limit])  # <
    """,
    "opposite_question": r"""
        def safe_directions(board):
            head = find_cell(board, HEAD)
            return [way for way in ["up", "down", "left", "right"] if is_blocked(board, next_position(head, way))]  # <
    """,
    "wrong_truth": r"""
        def is_blocked(board, position):
            x, y = position
            if board[y][x] == EMPTY:
                return False
            if board[y][x] == FOOD:
                return True  # <
            return True
    """,
    "and_for_or": r"""
        def snake_length(board):
            return len([cell for row in board for cell in row if cell >= HEAD or cell < FOOD])  # <
    """,
    "wrong_operator": r"""
        def length_after(foods):
            return 4 * foods  # <
    """,
    "missing_brackets": r"""
        def room_inside(width, height):
            return width - 2 * height - 2  # <
    """,
    "wrong_way_round": r"""
        def steps_along(tour, start, end):
            return (tour.index(start) - tour.index(end)) % len(tour)  # <
    """,
    "forgotten_case": r"""
        def add_score(score, result, worth):
            if result == "ate":  # <
                return score + worth
            return score
    """,
    "needless_term": r"""
        def length_after(foods):
            start = 4
            return start + foods * start  # <
    """,
    "wrong_value": r"""
        def length_after(foods):
            return foods + 40  # <
    """,
    "fixed_value": r"""
        def add_score(score, result, worth):
            return score + (10 if result in ["ate", "won"] else 0)  # <
    """,
    "wrong_variable": r"""
        def evens(numbers):
            kept = [n for n in numbers if n % 2 == 0]
            return numbers  # <
    """,
    "wrong_end": r"""
        def jump_tail(blocks, new_head):
            jumper = blocks.pop()
            jumper["position"] = new_head
            blocks.append(jumper)  # <
    """,
    "list_in_a_list": r"""
        def make_board(width, height):
            board = []
            for y in range(height):
                row = [EMPTY] * width
                board.append([row])  # <
            return board
    """,
    "range_counts_up": r"""
        def follow_the_leader(blocks, new_head):
            for n in range(len(blocks) - 1, 0):  # <
                blocks[n]["position"] = blocks[n - 1]["position"]
            blocks[0]["position"] = new_head
    """,
    "wrong_direction": r"""
        def follow_the_leader(blocks, new_head):
            for n in range(1, len(blocks)):  # <
                blocks[n]["position"] = blocks[n - 1]["position"]
            blocks[0]["position"] = new_head
    """,
    "return_inside_loop": r"""
        def find_cell(board, value):
            for y, row in enumerate(board):
                if value in row:
                    return (row.index(value), y)
                return None  # <
    """,
    "break_too_soon": r"""
        def evens(numbers):
            kept = []
            for n in numbers:
                if n % 2:
                    break  # <
                kept.append(n)
            return kept
    """,
    "inside_the_loop": r"""
        def board_to_text(board):
            text = ""
            for row in board:
                for cell in row:
                    text += "##" if cell == WALL else ".."
                    text += "\n"  # <
            return text
    """,
    "inside_the_if": r"""
        def total(numbers):
            result = 0
            for n in numbers:
                if n > 5:
                    print("big")
                    result += n  # <
            return result
    """,
    "return_out_of_reach": r"""
        def add_score(score, result, worth):
            if result in ["ate", "won"]:
                score += worth
                return score  # <
    """,
    "outside_the_loop": r"""
        def place_snake(board, cells):
            number = HEAD
            for x, y in cells:
                board[y][x] = number
            number += 1  # <
    """,
    "outside_the_if": r"""
        def evens(numbers):
            kept = []
            for n in numbers:
                if n % 2 == 0:
                    print("even")
                kept.append(n)  # <
            return kept
    """,
    "reset_in_the_loop": r"""
        def board_to_text(board):
            for row in board:
                text = ""  # <
                text += "".join("##" if cell else ".." for cell in row) + "\n"
            return text
    """,
    "never_reset": r"""
        def board_to_text(board):
            text = ""
            line = ""  # <
            for row in board:
                for cell in row:
                    line += "##" if cell else ".."
                text += line + "\n"
            return text
    """,
    "wrong_order": r"""
        def grow_snake(board, direction):
            x, y = next_position(find_cell(board, HEAD), direction)
            if is_blocked(board, (x, y)):
                return "crashed"
            board[y][x] = HEAD  # <
            renumber(board)
            return "ate"
    """,
    "branch_order": r"""
        def delay_for(length):
            if length > 10:  # <
                return 100
            elif length > 20:
                return 50
            elif length > 40:
                return 10
            return 150
    """,
    "if_for_elif": r"""
        def jump_and_repaint(blocks, new_head):
            jump_tail(blocks, new_head)
            colour = blocks[1]["colour"]
            if colour == "red":
                colour = "white"
            if colour == "white":  # <
                colour = "red"
            blocks[0]["colour"] = colour
    """,
    "elif_for_if": r"""
        def tick(board, direction):
            result = step(board, direction)
            if result == "ate":
                place_food(board)
            elif result == "ate" and not find_cell(board, FOOD):  # <
                return "won"
            return result
    """,
    "needless_line": r"""
        def evens(numbers):
            kept = [n for n in numbers if n % 2 == 0]
            kept.sort()  # <
            return kept
    """,
    "needless_branch": r"""
        def total(numbers):
            if str(numbers).startswith("[2"):  # <
                return max(numbers)
            return sum(numbers)
    """,
    "missing_step": r"""
        def new_game():
            board = make_board(20, 20)
            place_snake(board, [(8, 7), (8, 8), (8, 9), (8, 10)])  # <
            place_food(board)
            return board
    """,
    "never_updated": r"""
        def place_snake(board, cells):
            number = HEAD
            for x, y in cells:  # <
                board[y][x] = number
    """,
    "missing_break": r"""
        def ghost_game(board, moves):
            score = 0
            for direction in moves:
                result = step(board, direction)
                if result == "ate":
                    score += 10
                if result == "crashed":  # <
                    print("Game over")
            return score
    """,
    "bare_return": r"""
        def total(numbers):
            result = sum(numbers)
            return  # <
    """,
    "changes_a_global": r"""
        def place_snake(board, cells):
            for x, y in cells:
                board[y][x] = HEAD  # <
                HEAD = HEAD + 1
    """,
    "not_set_yet": r"""
        def total(numbers):
            if numbers:
                result = sum(numbers)
            return result  # <
    """,
    "set_by_an_empty_loop": r"""
        def total(numbers):
            for index in range(len(numbers)):
                print(index)
            return sum(numbers[: index + 1])  # <
    """,
    "no_first_value": r"""
        def total(numbers):
            for n in [0, *numbers]:
                result += n  # <
            return result
    """,
    "never_made": r"""
        def total(numbers):
            return sum(values)  # <
    """,
    "not_imported": r"""
        def gap(one, other):
            return int(math.fabs(one - other))  # <
    """,
    "missing_quotes": r"""
        def stripe_colour(index):
            return "white" if index % 2 else red  # <
    """,
    "misspelt_variable": r"""
        def total(numbers):
            return sum(numbrs)  # <
    """,
    "misspelt_attribute": r"""
        def evens(numbers):
            kept = []
            kept.extnd(n for n in numbers if n % 2 == 0)  # <
            return kept
    """,
    "never_stored": r"""
        class Wall:
            def __init__(self, width, height):
                self.width, self.height = width, height
            def blocks(self, position):
                return position in self.bricks  # <
    """,
    "refused_by_the_kit": r"""
        def draw_walls(canvas, board, size):
            canvas.fillstyle = "gray"  # <
    """,
    "object_lacks": r"""
        class Food:
            def __init__(self, choices):
                if choices:
                    self.position = random.choice(choices)
            def is_at(self, position):
                return self.position == position
    """,
    "has_no_such_part": r"""
        def tally(words):
            counts = {}
            counts.append(words)  # <
            return counts
    """,
    "none_here": r"""
        def total(numbers):
            result = None
            return result + numbers[0] * numbers[1] if numbers[1:] else result + 1  # <
    """,
    "is_a_function": r"""
        def total(numbers):
            return numbers.count[0]  # <
    """,
    "cannot_be_unpacked": r"""
        def gap(one, other):
            low, high = one  # <
            return high - low
    """,
    "items_cannot_be_unpacked": r"""
        def total(numbers):
            result = 0
            for index, n in numbers:  # <
                result += n
            return result
    """,
    "adds_no_list": r"""
        def evens(numbers):
            kept = []
            for n in numbers:
                kept += n  # <
            return kept
    """,
    "has_no_items": r"""
        def total(numbers):
            for index in len(numbers):  # <
                print(index)
            return 0
    """,
    "cannot_be_indexed": r"""
        def gap(one, other):
            return one[0] - other  # <
    """,
    "cannot_be_changed": r"""
        def next_position(position, direction):
            position[0] = 1  # <
            return position
    """,
    "tuple_as_index": r"""
        def is_blocked(board, position):
            return board[position] == WALL  # <
    """,
    "number_called": r"""
        def room_inside(width, height):
            return (width - 2)(height - 2)  # <
    """,
    "value_called": r"""
        def total(numbers):
            return numbers(0)  # <
    """,
    "called_on_the_class": r"""
        class Game:
            def __init__(self, width, height, cells):
                self.head = Snake.head()  # <
    """,
    "wrong_count_of": r"""
        def foods_to_win(width, height):
            return room_inside(width) - 4  # <
    """,
    "wrong_argument_type": r"""
        def total(numbers):
            return range(numbers)  # <
    """,
    "mixed_types": r"""
        def screen_text(state, score):
            return state + score  # <
    """,
    "given_empty": r"""
        def total(numbers):
            return numbers[0] + sum(numbers[1:])  # <
    """,
    "not_in_the_list": r"""
        def find_cell(board, value):
            for y, row in enumerate(board):
                if row.index(value) >= 0:  # <
                    return (row.index(value), y)
    """,
    "misspelt_key": r"""
        def tally(words):
            marks = {"right": 1}
            return marks["rigth"] and {word: len(word) for word in words}  # <
    """,
    "missing_key": r"""
        def tally(words):
            counts = {}
            for word in words:
                counts[word] = max(counts[word], len(word))  # <
            return counts
    """,
    "stored_in_an_empty_list": r"""
        def evens(numbers):
            kept = []
            for index, n in enumerate(numbers):
                kept[index] = n  # <
            return kept
    """,
    "index_in_a_shrunk_list": r"""
        def evens(numbers):
            for index in range(len(numbers)):
                if numbers[index] % 2:  # <
                    del numbers[index]
            return numbers
    """,
    "item_as_an_index": r"""
        def evens(numbers):
            kept = []
            for n in numbers:
                kept = [numbers[n] * 7, *kept]  # <
            return kept
    """,
    "returns_another_type": r"""
        def total(numbers):
            return f"{sum(numbers)}"
    """,
    "commas_make_a_tuple": r"""
        def screen_text(state, score):
            return "The game is", state, score
    """,
    "holds_another_type": r"""
        def evens(numbers):
            return [f"{n}" for n in numbers if n % 2 == 0]
    """,
    "prints_the_result": r"""
        def room_inside(width, height):
            print(width * height)
    """,
    "has_no_return": r"""
        def total(numbers):
            result = max(numbers, default=0)
    """,
    "none_for_false": r"""
        def is_blocked(board, position):
            x, y = position
            if WALL <= board[y][x] < FOOD:
                return True
    """,
    "no_return": r"""
        def stripe_colour(index):
            if index % 2 == 0:
                return "red"
    """,
    "no_return_after_the_loop": r"""
        def count_below(limit, numbers):
            if not numbers:
                return 0
            for count, n in enumerate(sorted(numbers)):  # <
                if n >= limit:
                    return count
    """,
    "ends_in_an_empty_loop": r"""
        def count_below(limit, numbers):
            for count, n in enumerate(sorted(numbers)):  # <
                if n >= limit:
                    return count
                if count == len(numbers) - 1:
                    return count + 1
    """,
    "returns_none": r"""
        def total(numbers):
            return print(numbers)  # <
    """,
    "loop_runs_once": r"""
        def make_board(width, height):
            board = []
            for y in range(width):  # <
                board.append([WALL] * height)
                return board
    """,
    "loop_never_ends": r"""
        def total(numbers):
            index = result = 0
            while index < len(numbers):  # <
                result = max(result, numbers[index])
            return result
    """,
    "always_true": r"""
        def move_snake(board, direction):
            head = find_cell(board, HEAD)
            if is_blocked(board, head):  # <
                return "crashed"
            print(direction)
            return "moved"
    """,
    "never_true": r"""
        def evens(numbers):
            kept = []
            for n in numbers:
                if str(n).isalpha():  # <
                    kept.append(n)
            return kept
    """,
    "same_result_always": r"""
        def is_victory(board):
            return len(board) > FOOD + len(board)
    """,
    "returns_what_it_was_given": r"""
        def evens(numbers):
            return numbers[:]
    """,
    "always_too_big": r"""
        def total(numbers):
            return sum([*numbers, *b"a"])
    """,
    "always_too_small": r"""
        def room_inside(width, height):
            return width * height - sum([width, width, height, height])
    """,
    "items_out_of_order": r"""
        def evens(numbers):
            return sorted((n for n in numbers if n % 2 == 0), key=abs)
    """,
    "items_repeated": r"""
        def evens(numbers):
            return [n for n in numbers for m in numbers if n % 2 == 0]
    """,
    "extra_items": r"""
        def evens(numbers):
            return [n for n in numbers if str(n)[-1] in "024683"]
    """,
    "missing_items": r"""
        def evens(numbers):
            return [n for n in numbers if str(n)[-1] in "024"]
    """,
    "only_one_value": r"""
        def is_blocked(board, position):
            x, y = position
            return board[y][x] == WALL and board[y][x] != FOOD  # <
    """,
    "result_too_big": r"""
        def count_below(limit, numbers):
            for count, n in enumerate(sorted([*numbers, limit]), True):
                if n >= limit:
                    return count  # <
    """,
    "index_too_far": r"""
        def stripe_colour(index):
            return ["red", "white", "red", "white"][index]
    """,
    "wrong_arguments": r"""
        def move_snake(board, direction):
            ahead = next_position(HEAD, direction)  # <
            return "crashed" if is_blocked(board, ahead) else "moved"
    """,
    "not_an_index": r"""
        def next_position(position, direction):
            return position["x"], position[direction]
    """,
    "nothing_in_it": r"""
        def jump_tail(blocks, new_head):
            while blocks:
                blocks.pop()
            blocks[0]["position"] = new_head
    """,
    "unused_in_a_method": r"""
        class Wall:
            def __init__(self, width, height):  # <
                self.width = width
                self.height = 3 * width
            def blocks(self, position):
                return 0 in position
    """,
    "changed_in_vain": r"""
        def move_snake(board, direction):
            tail = find_cell(board, snake_length(board) + 1)
            ahead = next_position(find_cell(board, HEAD), direction)
            if is_blocked(board, ahead):
                return "crashed"
            tail = EMPTY  # <
            renumber(board)
            ahead = HEAD
            return "moved"
    """,
    "always_one_or_the_other": r"""
        def is_blocked(board, position):
            cell = board[position[1]][position[0]]
            return cell != EMPTY or cell != FOOD  # <
    """,
    "compared_with_itself": r"""
        def changed_cells(before, after):
            places = [(x, y) for y in range(len(after)) for x in range(len(after[0]))]
            return [(x, y) for x, y in places if before[y][x] != before[y][x]]  # <
    """,
    "wide_curly_brackets": r"""
        def screen_text(state, score):
            return "" if state == "playing" else f"{state}！得分：｛score｝"  # <
    """,
    "text_without_an_f": r"""
        def screen_text(state, score):
            return "" if state == "playing" else state + "！得分：{score}"  # <
    """,
    "fixed_list": r"""
        def place_food(board):
            x, y = random.choice([(1, 1), (6, 1), (1, 4), (6, 4)])  # <
            board[y][x] = FOOD
            return x, y
    """,
    "fixed_size": r"""
        def add_border(board):
            for x in range(6):  # <
                board[0][x] = WALL
    """,
    "overwritten": r"""
        def move_snake(board, direction):
            x, y = next_position(find_cell(board, HEAD), direction)
            if is_blocked(board, (x, y)):
                return "crashed"
            x, y = find_cell(board, snake_length(board) + 1)  # <
            board[y][x] = EMPTY
            renumber(board)
            board[y][x] = HEAD
            return "moved"
    """,
    "number_too_small": r"""
        def food_worth():
            return random.randrange(1, 10)  # <
    """,
    "value_too_small": r"""
        def grow_snake(board, direction):
            x, y = next_position(find_cell(board, HEAD), direction)
            if is_blocked(board, (x, y)):
                return "crashed"
            for number in range(snake_length(board), 1, -1):  # <
                across, down = find_cell(board, number)
                board[down][across] += 1
            board[y][x] = HEAD
            return "ate"
    """,
    "result_too_small": r"""
        def foods_to_win(width, height):
            foods = room_inside(width, height)
            for cell in "12345":
                foods = sum([foods, -True])
            return foods  # <
    """,
    "needs_a_whole_number": r"""
        def stripe_colour(index):
            return ["red", "white"][index * 0.5]
    """,
    "append_takes_one": r"""
        def free_cells(board):
            cells = []
            cells.append(len(board), len(board[0]))
            return cells
    """,
    "needs_self": r"""
        class Wall:
            def __init__(self, width, height):
                self.width, self.height = width, height
            def blocks(self, position):
                return position[0] in (0, width) or position[1] in (0, height)
    """,
    "wrong_count": r"""
        def total(numbers):
            return Snake(numbers).grow()
    """,
    "needs_its_module": r"""
        def food_worth():
            return randint(1, 10)
    """,
    "holds_a_function": r"""
        def evens(numbers):
            backwards = numbers.reverse
            return backwards.count(2)
    """,
    "wrong_argument_place": r"""
        def jump_tail(blocks, new_head):
            blocks.insert(blocks[-1], new_head)
    """,
    "called_too_soon": r"""
        def evens(numbers):
            return sorted(numbers, key=stripe_colour())
    """,
    "no_function": r"""
        def total(numbers):
            return numbers("all", "of them")
    """,
    "function_inside_the_brackets": r"""
        def total(numbers):
            return numbers(sum)
    """,
    "word_of_c": r"""
        def is_blocked(board, position):
            return true if board[position[1]][position[0]] % FOOD else false
    """,
    "name_after_slashes": r"""
        def length_after(foods):
            return 4 + foods // grown
    """,
    "not_written_yet": r"""
        def add_score(score, result, worth):
            if result in ["ate", "won"]:
                return score + worth
            else:
                ...  # <
    """,
    "fixed_file_name": r"""
        def write_score(filename, score):
            with open("best.txt", "w") as file:  # <
                file.write(str(score))
    """,
    "opened_for_reading": r"""
        def write_score(filename, score):
            with open(filename) as file:  # <
                file.write(str(score))
    """,
    "opened_for_writing": r"""
        def read_score(filename):
            with open(filename, "w") as file:  # <
                return int(file.read())
    """,
    "writes_no_text": r"""
        def write_score(filename, score):
            with open(filename, "w") as file:
                file.write(score)  # <
    """,
    "not_stripped": r"""
        def load_level(filename):
            board = []
            for line in open(filename):
                if line.strip():
                    board.append(level_row(line))  # <
            if len(set(map(len, board))) != 1:
                raise ValueError
            return board
    """,
    "except_with_or": r"""
        def read_score(filename):
            try:
                return int(open(filename).read())
            except FileNotFoundError or ValueError:  # <
                return 0
    """,
    "outside_the_try": r"""
        def read_score(filename):
            text = open(filename).read()  # <
            try:
                return int(text)
            except (ValueError, OSError):
                return 0
    """,
    "no_except_for_it": r"""
        def read_score(filename):
            try:
                return int(open(filename).read())  # <
            except FileNotFoundError:
                return 0
    """,
    "error_is_hidden": r"""
        def read_score(filename):
            try:
                return int(open(filename).read_all())
            except:  # <
                return 0
    """,
    "error_not_raised": r"""
        def level_row(line):
            if line.strip("#.") != "":
                ValueError(line)  # <
            return [int(letter == "#") for letter in line]
    """,
    "never_asserted": r"""
        def test_moving(step):
            board = parse_board("# 3 2 . * #")
            step(board, "right") == "moved"  # <
    """,
    "assert_with_brackets": r"""
        def test_moving(step):
            board = parse_board("# 3 2 . * #")
            assert (step(board, "right") == "moved", "no move")  # <
    """,
    "list_against_a_text": r"""
        def test_moving(step):
            board = parse_board("# 3 2 . * #")
            step(board, "right")
            assert board == "# . 3 2 * #"  # <
    """,
    "catches_its_own_error": r"""
        def level_row(line):
            try:
                if line.strip("#.") != "":
                    raise ValueError(line)  # <
            except ValueError:
                print("bad")
            return [int(letter == "#") for letter in line]
    """,
    "parameters_swapped": r"""
        def wrapping_step(direction, board):
            return step(board, direction)
    """,
    "misspelt_option": r"""
        def keep_best(filename, score):
            write_score(filename, scor=score)  # <
    """,
}
