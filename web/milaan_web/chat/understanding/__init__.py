"""From a message's words to what it asks for. Nothing here reads the database."""
