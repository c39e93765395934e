"""Word links between a text and a source, and the passages that they make."""
