"""LaBSE: getting it, and the word and sentence vectors that come from it."""
