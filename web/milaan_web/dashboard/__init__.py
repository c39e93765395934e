"""The dashboard, and the lists of reports behind its charts."""
