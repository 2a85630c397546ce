"""Submissions in, scores and reports out."""
