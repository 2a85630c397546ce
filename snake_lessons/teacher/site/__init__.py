"""`snake-lessons site`: the course as a static JupyterLite site."""
