"""Comparing a claim with its source by meaning, with a local model. Needs the extra `nli`."""
