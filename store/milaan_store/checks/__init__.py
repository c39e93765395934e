"""Checks, their matches, and reports."""
