"""Rosters and zips in the code pages that Windows writes."""

import re

import pytest

from tests.teacher.grade.desk import FIVE, FOUR, PAIR, gradebook
from tests.teacher.grade.handins import zipped
from tests.teacher.grade.test_rosters import saved
from tests.wording import says

NAMES = {
    "cp1252": ("Conceição, Inês", "Gonçalves, João"),
    "cp1250": ("Kołodziej, Michał", "Zając, Małgorzata"),
    "cp1251": ("Соколова, Мария", "Кузнецов, Дмитрий"),
    "cp1253": ("Παπαδάκη, Ελένη", "Νικολάου, Γιώργος"),
    "cp932": ("佐藤, さくら", "高橋, 大輔"),
    "cp949": ("김, 민준", "이, 서연"),
    "big5": ("陳, 怡君", "黃, 家豪"),
    "gbk": ("欧阳, 晓燕", "司马, 建国"),
}


def zipped_in(code_page, *names):
    """As Windows does it: in the code page, with no flag to say so."""
    raw = [name.encode(code_page) for name in names]
    plain = [b"%d" % n + re.sub(rb"[^ a-z]", b"~", name)[1:] for n, name in enumerate(raw)]
    works = zip(plain, (FIVE, FOUR), strict=False)
    content = zipped({f"{name.decode()}/a.ipynb": work for name, work in works})
    for stand_in, name in zip(plain, raw, strict=True):
        content = content.replace(stand_in + b"/a.ipynb", name + b"/a.ipynb")
    return content


@pytest.mark.parametrize("code_page", NAMES)
def test_a_roster_keeps_its_names_and_its_encoding_is_said(desk, code_page):
    one, other = NAMES[code_page]
    output = desk.grade(PAIR, saved(gradebook((one, 41), (other, 42)), code_page))
    assert (desk.marks("Student"), desk.marks()) == ([one, other], ["5", "4"])
    assert says(output, "encoding_with_examples", what="roster.csv")


def test_too_few_names_for_a_guess_are_shown_and_the_option_mends_them(desk):
    roster = saved(gradebook(("张, 伟", 41), ("刘, 晓燕", 42)), "gbk")
    assert says(desk.grade(PAIR, roster), "encoding_with_examples", option="--encoding")
    desk.grade(PAIR, roster, "--encoding", "gbk")
    assert (desk.marks("Student"), desk.marks()) == (["张, 伟", "刘, 晓燕"], ["5", "4"])


def test_the_encoding_can_be_named_and_utf_8_needs_no_word(desk):
    rows = gradebook(("Ē, Ā", 41))
    desk.grade(PAIR, saved(rows, "cp1257"), "--encoding", "cp1257")
    assert desk.marks("Student") == ["Ē, Ā"]
    assert "UTF-8" not in desk.grade(PAIR, saved(rows), "--encoding", "cp1257")
    assert desk.marks("Student") == ["Ē, Ā"]
    assert says(desk.refusal(PAIR, saved(rows, "cp1257"), "--encoding", "ascii"), "wrong_encoding")


@pytest.mark.parametrize("name", ["latin-99", "base64"])
def test_an_unknown_encoding_is_refused(desk, name):
    result = desk.attempt(PAIR, None, "--encoding", name)
    assert (result.exit_code, "no encoding" in result.output) == (2, True)


@pytest.mark.parametrize(
    ("code_page", "names", "options"),
    [
        ("cp850", ["João Conceição", "Inês Simões"], []),
        ("gbk", ["谢强", "王小明"], []),
        ("gbk", ["谢强"], ["--encoding", "gbk"]),
        ("utf-8", ["谢强", "Inês"], []),
        ("cp775", ["Ēva"], ["--encoding", "cp1257", "--zip-encoding", "cp775"]),
    ],
)
def test_a_zips_names_are_all_read_alike(desk, code_page, names, options):
    output = desk.grade(zipped_in(code_page, *names), None, *options)
    assert desk.totals() == dict(zip(names, "54", strict=False))
    assert bool(says(output, "encoding_with_examples")) == (code_page != "utf-8")
