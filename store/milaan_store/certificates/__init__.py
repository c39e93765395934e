"""Certificates of a check, and the codes that confirm them."""
