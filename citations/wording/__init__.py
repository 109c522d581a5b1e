"""Comparing a claim with its sources by their words alone. `compare.py` is the way in."""
