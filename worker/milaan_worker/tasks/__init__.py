"""One module a feature. Every module here is imported when a worker starts."""
