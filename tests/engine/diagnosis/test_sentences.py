"""Every sentence of a diagnosis is told to the program that it is for, with the right line."""

import re
import tomllib

import pytest

from snake_lessons.locale import sentences
from snake_lessons.locale.kinds import BROAD_KINDS, KINDS
from tests.cells import ROOT
from tests.engine.diagnosis.examples import EXAMPLES
from tests.engine.diagnosis.tasks import verdict_for
from tests.locale.editions import english_on_a_chinese_page


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize("sentence", EXAMPLES)
def test_a_program_is_told_its_sentence(sentence):
    verdict = verdict_for(EXAMPLES[sentence])
    told = verdict.diagnosis
    told = told and told.values.get("explanation", told)
    assert (told and told.kind, verdict.mistake) == (sentence, KINDS.get(sentence, sentence)), told
    for number, line in enumerate(EXAMPLES[sentence].strip().split("\n"), 1):
        if line.endswith("# <"):
            assert (told.values.get("line") or verdict.fault.lines[-1].number) == number
    assert len(verdict.diagnosis) < 320
    assert english_on_a_chinese_page(verdict) == []


def test_every_sentence_has_its_program():
    text = (ROOT / "snake_lessons/locale/english.toml").read_text(encoding="utf-8")
    sections = re.findall(r"(?s)# ---- Diagnoses: .*?(?=# ----)", text)
    whole = {kind for kind, words in tomllib.loads("".join(sections)).items() if words[-1] in ".?"}
    assert len(whole) > 100
    assert whole - EXAMPLES.keys() == {"one_of_two", "at_an_edge"}


def test_kinds_are_made_of_sentences_that_exist():
    assert KINDS.keys() <= sentences().keys()
    assert {*KINDS.values(), *sentences()} >= BROAD_KINDS
