"""Chinese notebooks, and a way to find English that is left among Chinese."""

import html
import json
import re

from snake_lessons.course import SNAKE
from snake_lessons.locale import speaking
from snake_lessons.notebook.html import render
from snake_lessons.teacher.grade.protocol import verdict_as_data, verdict_from
from snake_lessons.teacher.grade.results.totals import group_of
from tests.cells import EXERCISES
from tests.teacher.grade.handins import model

STRIPES = "06_stripes"
ANSWER = "蛇尾和蛇头颜色相同。"


def given(lesson, language="zh"):
    notebook = json.loads(SNAKE.notebook_in(language, lesson).read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
    return notebook


def worked(lesson, language="zh", **answers):
    """With right answers except those given, and with any written question answered."""
    notebook = given(lesson, language)
    for cell in notebook["cells"]:
        name, source = cell["id"].removeprefix("answer-"), cell["source"]
        if name in EXERCISES and (answer := answers.get(name, model(name))) is not None:
            cell["source"] = (
                source[: max(0, source.find(f"{EXERCISES[name].keyword} {name}"))] + answer
            )
        cell["source"] = re.sub(r"\*[^*\n]*Shift\+Enter.\*$", ANSWER, cell["source"])
    return notebook


def has_chinese(text):
    return bool(re.search("[\u4e00-\u9fff]", text))


def english_in(page):
    """Runs of three English words, outside code and Python's own errors."""
    text = re.sub(r"(?s)<(style|script|pre|code)\b.*?</\1>|<[^>]*>", "|", page)
    text = re.sub(r"(?s:```.*?```)|`[^`]*`|\w+Error: .*", "|", html.unescape(text))
    return re.findall(r"\b[A-Za-z][a-z]+ [a-z]+ [a-z]+\b", text)


def english_on_a_chinese_page(verdict):
    """Once it has come from one of the grader's processes. A test's own case has no translation."""
    received = verdict_from(json.loads(json.dumps(verdict_as_data(verdict))))
    assert received.diagnosis == verdict.diagnosis
    with speaking("zh"):
        page = render("findings", received)
        assert not received.mistake or has_chinese(group_of(received)[0]), received.mistake
    return [words for words in english_in(page) if words not in verdict.case]
