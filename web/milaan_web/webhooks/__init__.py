"""Webhooks, which only an administrator sets."""
