"""Searching the web for one check: the administrator's settings, and the pages kept."""
