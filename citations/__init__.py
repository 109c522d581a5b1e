"""Sources, citation markers and the comparison of claims with text. No network, no terminal."""
