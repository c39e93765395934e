"""The link at which students hand in."""
