"""Requests that carry either JSON or a file."""

from typing import Any

from apiflask import HTTPError, Schema
from flask import request
from marshmallow import ValidationError
from webargs.multidictproxy import MultiDictProxy
from werkzeug.datastructures import CombinedMultiDict

MULTIPART = "multipart/form-data"


def json_or_file(as_json: type[Schema], as_form: type[Schema]) -> dict[str, Any]:
    """For `blueprint.doc(extensions=...)`, since APIFlask's `input` allows only one body."""
    content = {"application/json": {"schema": as_json}, MULTIPART: {"schema": as_form}}
    return {"requestBody": {"required": True, "content": content}}


def load_body(as_json: type[Schema], as_form: type[Schema]) -> dict[str, Any]:
    try:
        if request.mimetype == MULTIPART:
            form = as_form()
            return form.load(MultiDictProxy(CombinedMultiDict([request.files, request.form]), form))
        return as_json().load(request.get_json())
    except ValidationError as error:
        raise HTTPError(422, detail=error.messages) from None
