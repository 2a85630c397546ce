"""The champion, for a race."""

from snake_lessons.snake.champion import Champion, make_champion

__all__ = ["Champion", "make_champion"]
