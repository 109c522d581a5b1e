"""What the model can call, and what those tools are made of: search, fetching, extraction and ranking."""

USER_AGENT = "research-agent/0.1"
