"""What only a teacher loads. A student's kernel never imports it."""
