"""Passwords, sign-ins, and the one-time links that set a password."""
