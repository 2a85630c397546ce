"""The champion: a pilot that takes short routes to the food, and still always wins.

This is the hardest file in the folder, and nothing else depends on how it works.

A snake is safe while its body lies along a *tour*: a closed route through every cell. So the
champion takes a route to the food only if, once it has eaten, its body will lie along some tour.
Only one food exists at a time, so it knows exactly which cells its tail will have left by then.

It tries routes from the shortest upwards. For each it keeps a set of loops that cover the board and
contain the route so far, bending them a step at a time. At the food it splices the loops into one.
A cell is *settled* once the body or the route runs into it: the step into it may no longer change.

A snake is a list of cells, tail first, and cells are numbered `y * width + x`. For speed, a set of
cells is a whole number with one bit for each:

    1 << cell          the set of just that cell      a | b    the cells in either set
    cells >> cell & 1  whether the cell is in it      a & ~b   those in a, but not in b
    cells & -cells     just its lowest cell           a & b    those in both
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from snake_lessons.board import DIRECTIONS, FOOD, HEAD, WALL, Board
from snake_lessons.locale import Message

# How many steps the search may try: for each length of route, and for each move.
STEPS_PER_LENGTH, STEPS_PER_MOVE = 80, 400


class Floor:
    """The cells inside the border."""

    def __init__(self, width: int, height: int) -> None:
        if min(width, height) < 4 or (width % 2 and height % 2):
            raise ValueError(Message("no_even_side", width=width - 2, height=height - 2))
        self.width, self.height = width, height
        self.cells = [y * width + x for y in range(1, height - 1) for x in range(1, width - 1)]
        self.everything = bits(self.cells)
        self.steps = {x + y * width: name for name, (x, y) in DIRECTIONS.items()}
        self.around = {
            cell: [cell + step for step in self.steps if self.everything >> (cell + step) & 1]
            for cell in self.cells
        }

    def spread(self, cells: int) -> int:
        """Add to a set of cells all their neighbours."""
        return cells | cells << 1 | cells >> 1 | cells << self.width | cells >> self.width

    def reach(self, start: int, room: int) -> int:
        """All that can be reached from the cells in `start`, through those in `room`."""
        while (further := self.spread(start) & room | start) != start:
            start = further
        return start


def bits(cells: Sequence[int]) -> int:
    """Turn a list of cells into a set."""
    return sum(1 << cell for cell in cells)


class Loops:
    """Closed loops that together visit every cell once. `after[cell]` is the next on its loop."""

    def __init__(self, floor: Floor, after: list[int], before: list[int]) -> None:
        self.floor, self.after, self.before = floor, after, before

    @classmethod
    def pairs(cls, floor: Floor) -> "Loops":
        """The simplest kind: each cell goes to a neighbour and back."""
        after = [0] * (floor.width * floor.height)
        for cell in floor.cells:
            y, x = divmod(cell, floor.width)
            place, step = (y, floor.width) if floor.width % 2 else (x, 1)
            after[cell] = cell + step if place % 2 else cell - step
        return cls(floor, after, after[:])

    def copy(self) -> "Loops":
        return Loops(self.floor, self.after[:], self.before[:])

    def _link(self, cell: int, target: int) -> None:
        self.after[cell], self.before[target] = target, cell

    def bend(self, cell: int, target: int, settled: int) -> bool:
        """Make `cell` lead to `target`, without changing what leads to the `settled` cells.

        Whatever led to `target` must take another neighbour, which displaces a third cell, and so
        on, until one takes the neighbour that `cell` gave up. Returns whether that was possible.
        """
        given_up = self.after[cell]
        if given_up == target:
            return True
        taken_by, displaced = {target: cell}, deque([self.before[target]])
        while displaced:
            seeker = displaced.popleft()
            for other in self.floor.around[seeker]:
                if other in taken_by or settled >> other & 1:
                    continue
                taken_by[other] = seeker
                if other == given_up:
                    while other != target:
                        taker = taken_by[other]
                        next_in_line = self.after[taker]
                        self._link(taker, other)
                        other = next_in_line
                    self._link(cell, target)
                    return True
                displaced.append(self.before[other])
        return False

    def lay_along(self, body: list[int]) -> bool:
        """Bend the loops until one of them runs along this body. Returns whether one can."""
        settled = 0
        for cell, target in pairwise(body):
            if not self.bend(cell, target, settled):
                return False
            settled |= 1 << target
        return True

    def _loop_of(self, cell: int) -> list[int]:
        loop = [cell]
        while (following := self.after[loop[-1]]) != cell:
            loop.append(following)
        return loop

    def splice(self, settled: int) -> bool:
        """Join all loops into one tour. Two can be joined wherever they run side by side."""
        loose: list[list[int]] = []
        seen: set[int] = set()
        for cell in self.floor.cells:
            if cell not in seen:
                loose.append(self._loop_of(cell))
                seen.update(loose[-1])
        while len(loose) > 1:
            loose.sort(key=len)
            for loop in loose:
                if not bits(loop) & settled and (joint := self._join(loop, settled)):
                    host = next(other for other in loose if joint in other)
                    host += loop
                    loose.remove(loop)
                    break
            else:
                return False
        return True

    def _join(self, loop: list[int], settled: int) -> int | None:
        """Make another loop go round this one too. Returns a cell of that other loop.

        cell -> following          cell     following
                           becomes   v          ^
        entry <- way_out           entry    way_out
        """
        inside = set(loop)
        for entry in loop:
            for cell in self.floor.around[entry]:
                following = self.after[cell]
                way_out = entry + following - cell
                if cell in inside or settled >> following & 1:
                    continue
                if way_out in (self.before[entry], self.after[entry]):
                    if way_out != self.before[entry]:  # it runs the wrong way round
                        for each in loop:
                            after, before = self.after[each], self.before[each]
                            self.after[each], self.before[each] = before, after
                    self._link(cell, entry)
                    self._link(way_out, following)
                    return cell
        return None


class Search:
    """Looks for a safe route of exactly `length` moves. `snake` is tail first."""

    def __init__(self, floor: Floor, snake: list[int], food: int, length: int) -> None:
        self.floor, self.snake, self.food, self.length = floor, snake, food, length
        self.steps_left = STEPS_PER_LENGTH
        self._kept = snake[length - 1 :]  # the part of today's body that is there after the meal
        # within[n] holds the cells from which the food is at most n moves away.
        self._within = [1 << food]
        for move in range(length - 1, -1, -1):
            room = floor.everything & ~bits(snake[max(0, move - 1) :])
            if move == 0:
                room |= 1 << snake[-1]
            self._within.append(floor.spread(self._within[-1]) & room)

    def run(self, loops: Loops) -> tuple[list[int], Loops] | None:
        """Return the route, with a tour that the snake will lie along after it, or None."""
        if not self._within[-1] >> self.snake[-1] & 1:
            return None
        loops = loops.copy()
        if not loops.lay_along(self._kept):
            return None
        routes = self._routes([self.snake[-1]], loops, bits(self._kept[1:]), bits(self._kept))
        return next(routes, None)

    def _routes(
        self, route: list[int], loops: Loops, settled: int, body: int
    ) -> Iterator[tuple[list[int], Loops]]:
        """Extend a route in every safe way. `body` is what is known of the snake once it eats."""
        head, moves_left = route[-1], self.length + 1 - len(route)
        if moves_left == 0:
            if (tour := loops.copy()).splice(settled):
                yield route[1:], tour
            return
        possible = self._within[moves_left - 1] & ~body
        if moves_left > 1:
            possible &= ~(1 << self.food)
        choices = [cell for cell in self.floor.around[head] if possible >> cell & 1]
        # Keeping to walls and to the body leaves the rest of the board in one piece.
        choices.sort(key=lambda cell: (self.floor.spread(1 << cell) & self._room(body)).bit_count())
        for cell in choices:
            if cell in route or self.steps_left <= 0:
                continue
            self.steps_left -= 1
            if moves_left > len(self.snake):  # the whole snake will have left `head` by the meal
                is_the_tail = moves_left == len(self.snake) + 1
                yield from self._routes([*route, cell], loops, 0, 1 << cell if is_the_tail else 0)
                continue
            longer, bent = body | 1 << cell, loops.copy()
            tail = self._kept[0] if self._kept else route[self.length - len(self.snake)]
            if self._may_be_toured(longer, 1 << cell | 1 << tail) and bent.bend(
                head, cell, settled
            ):
                yield from self._routes([*route, cell], bent, settled | 1 << cell, longer)

    def _room(self, body: int) -> int:
        return self.floor.everything & ~body

    def _may_be_toured(self, body: int, ends: int) -> bool:
        """Two quick tests: each free cell has a way in and a way out, and none is cut off."""
        room, width = self._room(body), self.floor.width
        ways = room | ends
        left, right, above, below = ways << 1, ways >> 1, ways << width, ways >> width
        has_two_ways = (left & right) | (above & below) | ((left | right) & (above | below))
        first_free_cell = room & -room
        return not room & ~has_two_ways and self.floor.reach(first_free_cell, room) == room


class Champion:
    """Remembers its plan, and starts afresh if the board is not the one that it expected."""

    __name__ = "champion"

    def __init__(self) -> None:
        self._expected: list[int] = []
        self._size = (0, 0)
        self._food: int | None = None
        self._hopeless: set[int] = set()  # lengths of route that are known not to work

    def __call__(self, board: Board) -> str:
        cells = [value for row in board for value in row]
        places = {value: cell for cell, value in enumerate(cells) if value > WALL}
        food = places.pop(FOOD, None)
        snake = [places[number] for number in sorted(places, reverse=True)]
        if snake != self._expected or self._size != (len(board[0]), len(board)):
            self._begin(board, cells, snake)
        if food != self._food or not self._route:
            self._plan_along_the_tour(snake, food)
        if food is not None:
            self._shorten(snake, food)
        target = self._route.pop(0) if self._route else self._most_room(snake)
        self._hopeless = {length - 1 for length in self._hopeless}
        self._expected = [*snake, target] if target == food else [*snake[1:], target]
        return self._floor.steps[target - snake[-1]]

    def _begin(self, board: Board, cells: list[int], snake: list[int]) -> None:
        self._size = len(board[0]), len(board)
        self._floor = floor = Floor(*self._size)
        open_cells = [cell for cell, value in enumerate(cells) if value != WALL]
        if HEAD not in cells or open_cells != floor.cells:
            raise ValueError(Message("champion_needs_a_plain_board"))
        self._loops, self._route = Loops.pairs(floor), list[int]()

    def _plan_along_the_tour(self, snake: list[int], food: int | None) -> None:
        """The slow, safe way, if the body lies along a tour, as it does after every meal."""
        self._route, self._food, self._hopeless = [], food, set()
        loops = self._loops.copy()
        if loops.lay_along(snake) and loops.splice(settled=bits(snake[1:])):
            self._loops, self._route = loops, [loops.after[snake[-1]]]
            while self._route[-1] not in (food, snake[0]):
                self._route.append(loops.after[self._route[-1]])

    def _shorten(self, snake: list[int], food: int) -> None:
        """Look for a shorter safe route than the one that is planned, within this move's steps."""
        (y, x), (food_y, food_x) = (divmod(cell, self._floor.width) for cell in (snake[-1], food))
        longest = len(self._route) or len(self._floor.cells)
        steps_left = STEPS_PER_MOVE
        # A step aside needs a step back, so routes differ in length by an even number.
        for length in range(abs(x - food_x) + abs(y - food_y), longest, 2):
            if length in self._hopeless:
                continue
            search = Search(self._floor, snake, food, length)
            if found := search.run(self._loops):
                self._route, self._loops = found
                return
            if search.steps_left > 0:  # it tried every route, and moving on opens no new one
                self._hopeless.add(length)
            steps_left -= STEPS_PER_LENGTH - search.steps_left + length  # `length` for setting up
            if steps_left <= 0:
                return

    def _most_room(self, snake: list[int]) -> int:
        """For a snake that was handed over in a tangle: stay alive until a safe route appears."""
        floor, room = self._floor, self._floor.everything & ~bits(snake)
        return max(
            floor.around[snake[-1]],
            key=lambda cell: floor.reach(1 << cell & room, room | 1 << snake[0]).bit_count(),
        )


def make_champion() -> Callable[[Board], str]:
    """A fresh pilot, for any board whose inside has an even side."""
    return Champion()
