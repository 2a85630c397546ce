"""What goes into marks.db: the assignment, the hand-ins, and what people have entered."""
