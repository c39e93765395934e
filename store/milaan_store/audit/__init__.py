"""The audit log: who read, shared, changed or deleted what."""
