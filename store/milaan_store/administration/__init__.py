"""What reaches across the features: erasing a member, retention, and reading the audit log."""
