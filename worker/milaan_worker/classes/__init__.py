"""Keeping an assignment's reports in line with the whole class."""
