"""Newsrooms: the wire of stories, their clusters, and feeds."""
