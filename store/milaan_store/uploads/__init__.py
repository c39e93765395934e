"""Uploaded files, kept as they came until a worker has read them."""
