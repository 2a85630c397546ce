"""The champion, for a race."""

from snake_lessons.game.champion import Champion, make_champion

__all__ = ["Champion", "make_champion"]
