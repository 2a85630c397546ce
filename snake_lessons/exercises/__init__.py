"""Every exercise of the course, by lesson and by name."""

from snake_lessons.exercises import border, food, keys, movement, snake, stripes, welcome

LESSONS = {
    "00_welcome": welcome.EXERCISES,
    "01_border": border.EXERCISES,
    "02_snake": snake.EXERCISES,
    "03_movement": movement.EXERCISES,
    "04_food": food.EXERCISES,
    "05_input": keys.EXERCISES,
    "06_stripes": stripes.EXERCISES,
}
EXERCISES = {exercise.name: exercise for lesson in LESSONS.values() for exercise in lesson}
LESSON_OF = {exercise.name: name for name, lesson in LESSONS.items() for exercise in lesson}
# Answers in words, which an instructor marks: by lesson and name, the title in their cell.
QUESTIONS = {"06_stripes": stripes.QUESTIONS}
