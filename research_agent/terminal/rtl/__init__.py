"""Right-to-left text on terminals that cannot be trusted to lay it out."""
