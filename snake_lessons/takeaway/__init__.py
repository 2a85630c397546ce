"""`snake-lessons export`: a student's own game, as one file for a terminal."""
