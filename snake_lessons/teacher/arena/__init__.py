"""`snake-lessons arena`: a tournament of a class's pilots."""
