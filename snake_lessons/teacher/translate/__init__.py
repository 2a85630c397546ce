"""Keeps the gettext catalogues, and builds each language's edition from them."""
