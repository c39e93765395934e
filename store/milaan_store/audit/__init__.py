"""The audit log: who read, shared or deleted what."""
