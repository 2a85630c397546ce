from random import Random
from xml.etree import ElementTree

import ipycanvas
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageColor

from snake_lessons import Canvas, reference
from snake_lessons.board import DIRECTIONS
from snake_lessons.course.scenes import long_snake, random_board
from snake_lessons.engine.pictures import Panel
from snake_lessons.snake import canvas as canvas_module
from snake_lessons.snake.look import Theme, rgb
from snake_lessons.snake.painter import Painter
from snake_lessons.snake.svg import picture_of


class WatchedPainter(Painter):
    def __init__(self):
        super().__init__(Theme())
        self.screen, self.painted, self.messages = {}, [], []
        self.canvas._canvas_manager.send = lambda *message, buffers: self.messages.append(buffers)

    def _paint(self, place, look):
        self.screen[place] = look
        self.painted.append(place)
        super()._paint(place, look)


def test_a_move_of_a_long_snake_is_one_message_of_four_cells():
    painter, board = WatchedPainter(), long_snake(free=5)
    painter.draw(board, numbers=False)
    painter.painted.clear()
    reference.step(board, "left")
    painter.draw(board, numbers=False)
    painter.draw(board, numbers=False)
    assert len(painter.messages) == 2
    assert sorted(painter.painted) == [(1, 1), (2, 1), (5, 18), (6, 18)]


@given(
    st.integers(), st.lists(st.tuples(st.sampled_from(list(DIRECTIONS)), st.booleans()), max_size=5)
)
def test_changed_cells_add_up_to_the_whole_picture(seed, moves):
    board, painter, fresh = random_board(Random(seed), True), WatchedPainter(), WatchedPainter()
    painter.draw(board, False)
    for direction, numbers in [*moves, ("up", False)]:
        reference.tick(board, direction)
        painter.draw(board, numbers)
    fresh.draw(board, False)
    assert painter.screen == fresh.screen


ROWS = st.lists(st.sampled_from([-1, 0, 1, 2, 3, 4, 5, 998, 999, 1000]), min_size=4, max_size=4)
CHANGES = st.lists(st.sampled_from([0, 1, 1, -2]), min_size=12, max_size=12)


@given(st.lists(ROWS, min_size=3, max_size=3), CHANGES, st.booleans())
def test_the_screen_is_right_even_when_a_students_code_scrambles_the_board(board, changes, numbers):
    after = [[cell + changes.pop() for cell in row] for row in board]
    painter, fresh = WatchedPainter(), WatchedPainter()
    painter.draw(board, numbers)
    painter.draw(after, numbers)
    fresh.draw(after, numbers)
    assert painter.screen == fresh.screen


def test_an_error_inside_hold_canvas_does_not_stop_the_game_drawing(monkeypatch):
    monkeypatch.setattr(ipycanvas.canvas._CANVAS_MANAGER, "_caching", False)
    with pytest.raises(ZeroDivisionError), ipycanvas.hold_canvas():
        raise ZeroDivisionError
    painter = WatchedPainter()
    painter.draw(long_snake(free=5), False)
    assert len(painter.messages) == 1


@pytest.mark.parametrize("value", [float("nan"), float("inf"), "10", (1, 2), None])
def test_a_bad_coordinate_is_refused(value):
    with pytest.raises(ValueError, match="ordinary numbers"):
        Canvas().fill_rect(value, 0, 5, 5)


def test_endless_drawing_is_refused(monkeypatch):
    monkeypatch.setattr(canvas_module, "MAX_COMMANDS", 50)
    canvas = Canvas()
    with pytest.raises(RuntimeError, match="never ends"):
        for _ in range(51):
            canvas.fill_rect(0, 0, 5)


def test_the_still_picture_shows_the_last_frame():
    canvas = Canvas(width=20, height=10)
    canvas.fill_rect(0, 0, 10)
    canvas.clear()
    canvas.fill_style = "red"
    canvas.fill_rect(10, 0, 10)
    canvas.fill_style = "blue"
    canvas.fill_rect(10, 0, 10)
    [square] = ElementTree.fromstring(canvas.still().image.svg).findall("{*}rect")
    assert square.attrib == dict(x="10", y="0", width="10", height="10", fill="rgb(0, 0, 255)")


@pytest.mark.parametrize("place", [(-1, 0), (0, -1), (2, 0), (0, 2)])
def test_a_place_that_is_off_the_board_gets_no_frame(place):
    def shapes(*marks):
        return picture_of([Panel([[0, 0], [0, 0]], marks=marks)]).shapes

    assert shapes(place) == shapes() != shapes((0, 0))


def test_the_snake_stands_out_by_brightness_alone():
    theme = Theme()
    floor, body, head, food = (
        Image.new("RGB", (1, 1), rgb(colour)).convert("L").getpixel((0, 0))
        for colour in (theme.floor, theme.body, theme.head, theme.food)
    )
    assert min(body - floor, head - body, food - floor) > 80


def test_colours_are_read_as_pillow_reads_them():
    written = ["#F0a", "#f0a8", "#12aB34", "#12ab3480", "RGB( 1, 2 ,3)", "rgb(10%, 50%, 100%)"]
    for colour in [*ImageColor.colormap, *written, "hsl(200, 50.5%, 30%)", "rgba(1, 2, 3, 4)"]:
        assert rgb(colour) == ImageColor.getrgb(colour)[:3], colour
    assert rgb("rgba(1, 2, 300, 0.5)") == (1, 2, 255)
    assert not any(map(rgb, ["", " red", "#12345", "rgb(1, 2)", "hsv(0, 0%, 0%)", "红", None]))
