"""Giving claims their verdicts: code first, then a review call or the local model."""
