"""Assignments: a class's submissions, checked against the corpus and one another."""
