"""Demos for a projector. They are worked out in advance, so showing them needs no kernel."""
