"""Errors that are shown to a user as one line."""


class MilaanError(Exception):
    """A failure with a cause that the user can act on. `code` is stable; the message is not."""

    def __init__(self, message: str, code: str = "error") -> None:
        super().__init__(message, code)
        self.message = message
        self.code = code

    def __str__(self) -> str:
        return self.message
