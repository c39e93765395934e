"""Errors that are shown to a user as one line."""

from typing import Any, Self


class Worded(str):
    """An English message that keeps its wording and its values apart, for another language.

    A message with no values needs none of this. A value named `cause` is itself a message.
    """

    wording: str
    values: dict[str, Any]

    def __new__(cls, wording: str, /, **values: Any) -> Self:
        return cls.of(wording.format_map(values), wording, values)

    @classmethod
    def of(cls, text: str, wording: str, values: dict[str, Any]) -> Self:
        made = super().__new__(cls, text)
        made.wording, made.values = wording, values
        return made

    def __reduce__(self) -> tuple[Any, ...]:
        return self.of, (str(self), self.wording, self.values)


class MilaanError(Exception):
    """A failure with a cause that the user can act on. `code` is stable; the message is not."""

    def __init__(self, message: str, code: str = "error") -> None:
        super().__init__(message, code)
        self.message = message
        self.code = code

    def __str__(self) -> str:
        return self.message
