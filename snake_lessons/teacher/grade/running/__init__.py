"""Starts, watches and ends the processes in which submissions run."""
