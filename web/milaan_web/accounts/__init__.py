"""Signing in, invitations, passwords, tokens and the list of members."""
