"""Whether a failed check helps: python -m tests.benchmark_diagnoses [PATH ...]

Only a reader can say that. With no path, this counts the judgements in judged_answers.json, and
lists any answer that is now told something else than was judged. With paths, it prints what each
answer is told, to be read. A file is a list of answers like those. A folder holds tasks from the
Refactory data set: see docs/performance.md.
"""

import ast
import json
import sys
import warnings
from collections import Counter
from pathlib import Path

from snake_lessons.engine.check import assess
from snake_lessons.engine.faults import fault_from_error
from snake_lessons.engine.source import remember_source
from snake_lessons.engine.syntax_errors import causes_of
from snake_lessons.engine.verdict import verdict_text
from snake_lessons.locale import kind_of
from tests.cells import ROOT, run_cell
from tests.engine.diagnosis.notebooks import verdict_in_its_lesson
from tests.engine.diagnosis.tasks import exercise_from

JUDGED_ANSWERS = ROOT / "tests/data/judged_answers.json"


def told(answer):
    """The kinds of the sentences that explain it, and all that the student reads."""
    try:
        verdict = verdict_in_its_lesson(answer["exercise"], answer["source"])
    except SyntaxError as error:
        sentences = causes_of(error, answer["source"]) or [fault_from_error(error).advice]
        text = "\n".join([f"SyntaxError on line {error.lineno}: {error.msg}", *sentences])
    else:
        diagnosis = getattr(verdict.diagnosis, "values", {}).get("explanation", verdict.diagnosis)
        sentences, text = [verdict.message, diagnosis, verdict.rule], verdict_text(verdict)
    return " ".join(filter(None, map(kind_of, sentences))), text


def changed_since_judged(answers):
    return {each["id"]: now for each in answers if (now := told(each)[0]) != each["told"]}


def attempts_at(task):
    """The exercise is made of the teacher's solution and tests, and knows nothing else."""
    model = run_cell(task["given"] + task["reference"], {})[task["function"]]
    exercise = exercise_from(model, map(ast.literal_eval, task["cases"]))
    for name, source in task["wrong"].items():
        namespace = {}
        exec(task["given"], namespace)
        exec(remember_source(f"/attempts/{name}.py", source), namespace)
        yield name, source, verdict_text(assess(exercise, namespace))


def pages_of(path):
    if path.is_dir():
        for file in sorted(path.glob("*.json")):
            yield from attempts_at(json.loads(file.read_bytes()))
    else:
        for each in json.loads(path.read_bytes()):
            yield f"{each['id']}: {each['cause']}", each["source"], told(each)[1]


if __name__ == "__main__":
    warnings.simplefilter("ignore", SyntaxWarning)
    for title, source, text in (page for path in sys.argv[1:] for page in pages_of(Path(path))):
        lines = (f"{number:3} {line}" for number, line in enumerate(source.split("\n"), 1))
        print(f"===== {title}", *lines, "-----", text, sep="\n")
    if not sys.argv[1:]:
        answers = json.loads(JUDGED_ANSWERS.read_bytes())
        for judgement, count in Counter(each["judged"] for each in answers).most_common():
            print(f"{judgement}: {count} of {len(answers)}, {count / len(answers):.0%}")
        print("To be read again:", changed_since_judged(answers) or "none")
