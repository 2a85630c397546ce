"""Answers, right and wrong, and what is said of them. A browser's kernel runs this file too."""

import json

from tests.cells import ROOT, solution_with, verdict_on


def programs():
    from tests.course.right_answers import RIGHT
    from tests.engine.diagnosis.test_stumbles import STUMBLES

    wrong = json.loads((ROOT / "tests/data/wrong_answers.json").read_bytes())
    return [
        *((each["exercise"], each["source"]) for each in wrong),
        *((name, solution_with(name, *changes)) for _, name, *changes in STUMBLES),
        *((name, sources[-1]) for name, sources in RIGHT.items() if "numpy" not in sources[-1]),
    ]


def verdicts_on(programs):
    verdicts = (verdict_on(*each) for each in programs)
    return [[each.status, each.exercise, each.mistake, each.call] for each in verdicts]
