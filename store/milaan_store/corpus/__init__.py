"""Collections, their documents, and who may read them."""
