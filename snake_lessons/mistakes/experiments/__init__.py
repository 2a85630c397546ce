"""Runs edited and watched copies of an answer. Nothing here decides a verdict."""
