"""Whole sites and repositories, fetched into a collection and kept up to date."""
