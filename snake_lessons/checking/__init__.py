"""Runs an answer on cases, under a watchdog, and returns a verdict as plain data."""
