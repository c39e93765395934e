"""News stories compared whole: what kind of reuse a pair is, and the clusters that follow."""
