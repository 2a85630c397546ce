"""Every exercise of the course, by lesson and by name."""

from snake_lessons.exercises import (
    autopilot,
    border,
    bug_hunt,
    food,
    keys,
    movement,
    objects,
    polish,
    snake,
    stripes,
    welcome,
)

LESSONS = {
    "00_welcome": welcome.EXERCISES,
    "01_border": border.EXERCISES,
    "02_snake": snake.EXERCISES,
    "03_movement": movement.EXERCISES,
    "04_food": food.EXERCISES,
    "05_input": keys.EXERCISES,
    "06_stripes": stripes.EXERCISES,
    "07_polish": polish.EXERCISES,
    "08_objects": objects.EXERCISES,
    "09_bug_hunt": bug_hunt.EXERCISES,
    "10_autopilot": autopilot.EXERCISES,
}
EXERCISES = {exercise.name: exercise for lesson in LESSONS.values() for exercise in lesson}
LESSON_OF = {exercise.name: name for name, lesson in LESSONS.items() for exercise in lesson}
# Answers in words, which an instructor marks: by lesson and name, the title in their cell.
QUESTIONS = {"06_stripes": stripes.QUESTIONS}
