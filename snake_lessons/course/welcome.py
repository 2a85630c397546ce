"""00_welcome: a first function, and a big question split into small ones."""

from snake_lessons import reference
from snake_lessons.course.scenes import GENERATED, Case, any_size
from snake_lessons.engine.exercise import Exercise, Rule

EXERCISES = [
    Exercise(
        reference.length_after,
        cases=[Case("Nothing eaten yet", foods=0), Case("Three foods eaten", foods=3)],
        generate=lambda random: Case(GENERATED, foods=random.randint(4, 320)),
        rules=[Rule("rule_length_after", hint=2)],
    ),
    Exercise(
        reference.room_inside,
        cases=[
            Case("The board in the lesson", width=6, height=5),
            Case("A narrow board", width=3, height=8),
            Case("The classic board", width=20, height=20),
        ],
        generate=any_size,
        rules=[Rule("rule_room_inside", hint=2)],
    ),
    Exercise(
        reference.foods_to_win,
        cases=[
            Case("The board in the lesson", width=6, height=5),
            Case("The classic board", width=20, height=20),
        ],
        generate=any_size,
        rules=[Rule("rule_foods_to_win", hint=2)],
    ),
]
