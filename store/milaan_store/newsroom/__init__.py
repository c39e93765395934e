"""A newsroom is a collection whose documents are stories: its wire, clusters and feeds."""
