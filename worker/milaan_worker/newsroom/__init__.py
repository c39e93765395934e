"""The steps of the wire: feeds, boilerplate and clusters."""
