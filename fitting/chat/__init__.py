"""The chat's recogniser, and the model-written messages that it is fitted on."""
