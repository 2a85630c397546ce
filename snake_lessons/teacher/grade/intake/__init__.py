"""Finds the notebooks in a download, and whose they are. Nothing is run or unpacked here."""
