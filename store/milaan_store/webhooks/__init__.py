"""Signed announcements to the addresses that an administrator set."""
