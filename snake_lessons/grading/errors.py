"""The two ways in which an input can be unusable."""

from snake_lessons.errors import UserError


class GradingError(UserError):
    """Something of the instructor's is wrong, so nothing is written. The message says what."""


class Unreadable(Exception):
    """One handed-in file cannot be read. The message gives the cause, and the batch goes on."""
