"""The requests that the chat takes. Each module here is imported by itself."""
