"""Backups. One is a SQLite database, whichever kind of database it was made from."""
