"""Getting, building and reading what the papers' systems need."""
