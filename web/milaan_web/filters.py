"""A list's filters, which a page reads from its address by the API's own schema."""

from typing import Any

from apiflask import Schema
from flask import request
from marshmallow import EXCLUDE, ValidationError

from milaan_engine.errors import MilaanError, Worded


def filters_in_address(schema: type[Schema]) -> dict[str, Any]:
    """A form sends its empty fields too."""
    given = {name: value for name, value in request.args.items() if value.strip()}
    try:
        return schema().load(given, unknown=EXCLUDE)
    except ValidationError as error:
        names = ", ".join(error.messages_dict)
        raise MilaanError(
            Worded("This filter is not valid: {names}.", names=names), "invalid"
        ) from None
