"""Uploads on their way into a collection."""
