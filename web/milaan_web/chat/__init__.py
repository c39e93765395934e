"""The chat: the front door, where texts are sent and asked about."""
