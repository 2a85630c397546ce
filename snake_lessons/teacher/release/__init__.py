"""Turns solutions/ into lessons/ and the reference functions."""
