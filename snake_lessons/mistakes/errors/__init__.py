"""Explains an error by the values that the failing line had in its hands."""
