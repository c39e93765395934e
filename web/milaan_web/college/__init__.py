"""The pages that only an institution has: the pool, roles and cases."""
