"""Whether an answer passes. It knows no lesson, and no exercise by name."""
