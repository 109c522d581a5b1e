"""What the user sees and types in a terminal."""
