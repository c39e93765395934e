"""From a text to the web pages that it may have come from."""
