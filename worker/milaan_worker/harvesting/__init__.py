"""Walking a site or a repository."""
