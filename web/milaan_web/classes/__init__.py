"""Assignments: a whole class checked at once."""
