"""What to ask a keyword search engine, and which of its hits to read, to find a text's sources."""
