"""Reports as a reviewer works with them: exclusions, verdicts, exports and share links."""
