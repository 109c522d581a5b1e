"""What a conversation remembers, in a prompt and on disk."""
