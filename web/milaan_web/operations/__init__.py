"""Health, metrics, the audit log and retention periods."""
