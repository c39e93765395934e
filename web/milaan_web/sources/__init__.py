"""The administrators' page of sources that nobody has to upload."""
