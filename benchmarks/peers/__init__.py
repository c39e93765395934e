"""Milaan beside its peers, for accuracy and speed."""
