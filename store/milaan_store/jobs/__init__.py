"""Work for the workers: rows that are claimed, leased and finished exactly once."""
