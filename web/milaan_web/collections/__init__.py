"""Collections, their documents, and the imports that fill them."""
