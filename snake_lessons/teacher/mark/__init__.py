"""`snake-lessons mark`: a page for marking, on the record of one assignment."""
