"""All that displays: pictures, feedback and the live game."""
