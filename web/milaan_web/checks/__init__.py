"""Submitting checks and fetching their results through the API."""
