"""Grids, colours, the race's rules and the champion."""
