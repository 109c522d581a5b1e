"""Getting text out of each kind of file."""
