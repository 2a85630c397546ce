"""Turns verdicts into points, sheets and pages."""
