"""The report page, its exports and its share links."""
