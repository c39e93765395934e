"""Failures as a page or as the API's one error shape, in the viewer's language."""
