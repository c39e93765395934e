"""The steps of a check between the search and the report."""
