"""What a kernel needs when it runs in a browser: the student's folder, and a way to stop a cell."""
