"""A student's working folder, and the JupyterLab that opens it."""
