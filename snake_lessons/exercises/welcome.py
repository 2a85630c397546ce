"""00_welcome: a first function, and a big question split into small ones."""

from snake_lessons import reference
from snake_lessons.checking.exercise import Case, Exercise
from snake_lessons.exercises.boards import GENERATED
from snake_lessons.exercises.scenes import any_size

EXERCISES = [
    Exercise(
        reference.length_after,
        cases=[Case("Nothing eaten yet", foods=0), Case("Three foods eaten", foods=3)],
        generate=lambda random: Case(GENERATED, foods=random.randint(4, 320)),
        hints=[
            "How long is the snake after 1 food? After 2? What sum did you do in your head?",
            "The answer is the starting length plus the parameter `foods`.",
            "One line is enough. It starts with four spaces, then `return 4 + `, then one name.",
        ],
    ),
    Exercise(
        reference.room_inside,
        cases=[
            Case("The board in the lesson", width=6, height=5),
            Case("A narrow board", width=3, height=8),
            Case("The classic board", width=20, height=20),
        ],
        generate=any_size,
        hints=[
            "In the picture, how many free cells are in one row? How many such rows are there?",
            "A wall on the left and a wall on the right take 2 from the width. The height loses "
            "2 as well.",
            "Multiply `(width - 2)` by the same thing for the height. Keep the brackets, because "
            "Python multiplies before it subtracts.",
        ],
    ),
    Exercise(
        reference.foods_to_win,
        cases=[
            Case("The board in the lesson", width=6, height=5),
            Case("The classic board", width=20, height=20),
        ],
        generate=any_size,
        hints=[
            "Each food fills one more cell. How many cells are still free when the game starts?",
            "`room_inside(width, height)` counts the cells. The snake already covers some of them.",
            "Call `room_inside(width, height)`, take away the starting length, and return that.",
        ],
    ),
]
