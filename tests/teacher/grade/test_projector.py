"""The slides of a class's mistakes show nothing of whose they are."""

import json
import re

import pytest

from tests.teacher.grade.handins import solved
from tests.teacher.grade.stored import FIVE, FOUR, OTHER_FOUR, THREE
from tests.teacher.grade.test_private import marks
from tests.teacher.release.courses import EVERYTHING, ONLY_O, RIGHT, WORDS, Course, function
from tests.wording import says

SIGNED = '''\
# Quentin Zhang, who hates this
print("Made in room 12")
def next_position(position, direction):
    """Helped by my aunt."""
    'And by my uncle.'
    quentinsX, 张_y = position  # sorry, sir
    if direction == "Quentin":
        print("ask OKAFOR, adaokafor or qzhang")
    return (quentinsX, 张_y) + zhang_value  # really sorry
'''


def slides_in(out):
    page = (out / "projector.html").read_text(encoding="utf-8")
    return json.loads(re.search("const DEMOS = (.*);", page)[1])


def test_the_commonest_mistake_comes_first_and_asks_before_it_tells(desk):
    desk.grade({"ann.ipynb": OTHER_FOUR, "bo.ipynb": FOUR, "cy.ipynb": THREE, "di.ipynb": FIVE})
    first, second = slides_in(desk.out)
    assert [says(each["title"], "slide_title")[0]["count"] for each in (first, second)] == [
        "2",
        "1",
    ]
    question, case, cause = first["slides"]
    assert says(question["words"], "what_is_wrong") and not question["panels"]
    assert "y + 1" in "".join(question["code"])
    assert case["panels"][0]["text"].startswith("next_position(")
    assert "y grows downwards" in cause["words"]
    desk.grade({"di.ipynb": FIVE})
    assert says(slides_in(desk.out)[0]["slides"][0]["words"], "no_mistakes_to_show")


def test_no_comment_and_no_name_is_shown(real_desk):
    broken = f"def renumber(board)#sorry, {'so sorry ' * 30}\n    pass"
    returned = "def is_blocked(board, position):\n    return ME"
    answers = {"next_position": SIGNED, "renumber": broken, "is_blocked": returned}
    files = {"zhangquentin_41_901_a.ipynb": solved(first=["ME = 'Quentin'"], **answers)}
    real_desk.grade(files | {"Ada Okafor/a.ipynb": FIVE, "张伟/a.ipynb": FIVE})
    shown = json.dumps(slides_in(real_desk.out), ensure_ascii=False)
    assert "def renumber(board)" in shown and "return ME" in shown
    assert "anon_value" in shown and "def next_position(position, direction)" in shown
    assert not re.findall("(?i)quentin|zhang|张|okafor|hates|room|aunt|uncle|sorry", shown)


def test_nor_after_an_open_quote_nor_where_the_platform_runs_names_together(real_desk):
    answers = {
        "renumber": 'def renumber(board):\n    print("moving)  # my aunt helped',
        "is_blocked": 'def is_blocked(board, position):\n    return "Wu Li thanks Quentin"',
    }
    real_desk.grade({"liwu_42_902_a.ipynb": solved(**answers), "zhangquentin_41_901_a.ipynb": FIVE})
    shown = json.dumps(slides_in(real_desk.out))
    assert "anon anon thanks anon" in shown and "moving" in shown and "aunt" not in shown


def test_a_colour_or_a_wall_is_no_comment_even_in_a_cell_that_does_not_parse(real_desk):
    broken = """def renumber(board)
    colour = "#ff0000"  # my aunt's
    wall = ['#', '# . #']
    print("moving)  # "#fff" said my uncle
    print("moving)#"my cousin"
"""
    real_desk.grade({"ann.ipynb": solved(renumber=broken)})
    code = "\n".join(slides_in(real_desk.out)[0]["slides"][0]["code"])
    assert 'colour = "#ff0000"' in code and "['#', '# . #']" in code
    assert not re.search("aunt|uncle|cousin", json.dumps(slides_in(real_desk.out)))


def test_a_text_that_only_looks_like_a_comment_or_a_docstring_stays(real_desk):
    answer = '''def next_position(position, direction):
    """By my aunt."""
    # . . #
    print(
        """Game over"""
    )
    return "# . . # is next"
'''
    real_desk.grade({"ann.ipynb": solved(next_position=answer)})
    slides = slides_in(real_desk.out)[0]["slides"]
    assert '"""Game over"""' in "".join(slides[0]["code"]) and "aunt" not in json.dumps(slides)
    assert slides[1]["panels"][-1]["text"] == '"# . . # is next"'


@pytest.mark.parametrize("options", [(), ("--private-code",)])
def test_no_hidden_case_is_shown_and_private_code_only_when_asked_for(tmp_path, options):
    (course := Course(tmp_path, "show_hidden = true", words=WORDS)).release()
    answers = {
        "ann": RIGHT | {"vowels": "def vowels(word):\n    tally = word.count('o')"},
        "bo": RIGHT | {"vowels": "def vowels(word):\n    return {'noon': 2, 'sky': 0}[word]"},
        "cy": RIGHT | {"vowels": ONLY_O},
    }
    marks(course, tmp_path, {n: course.answered("words", **answers[n]) for n in answers}, *options)
    assert "ZEBRA" in (tmp_path / "out/report.html").read_text(encoding="utf-8")
    shown = json.dumps(slides_in(tmp_path / "out"))
    assert "noon" in shown and "ZEBRA" not in shown.upper()
    assert ("tally" in shown) == bool(options)


def test_a_part_has_a_slide_only_where_its_exercise_passed(tmp_path):
    part = 'Part("Below zero", 1, [Case("ZEBRA", n=-7777)])'
    cells = [
        function("size(n)", "return abs(n)"),
        f"{EVERYTHING}exercise(size, [(1,)], parts=[{part}])",
    ]
    (course := Course(tmp_path, "show_hidden = true", quiz=cells)).release()
    answers = {"ann": "def size(n): return n", "bo": "def size(n): return 0"}
    notebooks = {name: course.answered("quiz", size=answers[name]) for name in answers}
    marks(course, tmp_path, notebooks, "--private-code")
    shown = slides_in(tmp_path / "out")
    titles = sorted(tuple(says(each["title"], "slide_title")[0].values()) for each in shown)
    assert titles == [("size", "1"), ("size: Below zero", "1")]
    assert not re.search("ZEBRA|7777", json.dumps(shown))
