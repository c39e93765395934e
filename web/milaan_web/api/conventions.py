"""The API's prefix, paging and error shape."""

from functools import cache
from typing import Any

from apiflask import APIBlueprint, FileSchema, Schema, fields, validators

from milaan_store.jobs.models import Status
from milaan_web.addresses import API_PREFIX
from milaan_web.paging import PER_PAGE

MAX_PER_PAGE = 200
A_FILE = FileSchema(type="string", format="binary")

_ERROR = {
    "type": "object",
    "properties": {
        "code": {"type": "string", "description": "Stable, for programs."},
        "message": {"type": "string", "description": "One line, for people."},
        "details": {"type": "object", "description": "What is wrong with each field."},
    },
}
ERROR_SCHEMA = {"type": "object", "required": ["error"], "properties": {"error": _ERROR}}


def api_blueprint(feature: str) -> APIBlueprint:
    return APIBlueprint(f"{feature}_api", __name__, tag=feature.title(), url_prefix=API_PREFIX)


class PageQuery(Schema):
    page = fields.Integer(load_default=1, validate=validators.Range(min=1))
    per_page = fields.Integer(load_default=PER_PAGE, validate=validators.Range(1, MAX_PER_PAGE))


def take_paging(query: dict[str, Any]) -> dict[str, int]:
    """Takes a `PageQuery`'s arguments out of `query`, and leaves the filters."""
    return {name: query.pop(name) for name in ("page", "per_page")}


class JobSchema(Schema):
    """Work that a worker does after the request has been answered."""

    id = fields.Integer()
    status = fields.String(metadata={"enum": [status.value for status in Status]})
    stage = fields.String(allow_none=True)
    progress = fields.Integer()
    total = fields.Integer(allow_none=True)
    error = fields.Function(
        lambda job: job.error and {"code": job.error_code, "message": job.error, "details": {}},
        allow_none=True,
        metadata={**_ERROR, "description": "Why it failed, or why it waits to be tried again."},
    )
    created_at = fields.DateTime()
    finished_at = fields.DateTime(allow_none=True)


def list_of(item: type[Schema], name: str) -> fields.List:
    """Under a name of its own: APIFlask registers twice what is both nested and an answer."""
    return fields.List(fields.Nested(type(name, (item,), {})))


@cache
def page_of(item: type[Schema]) -> type[Schema]:
    """The schema of a `Page` of `item`."""
    counts = {name: fields.Integer() for name in ("page", "per_page", "pages", "total")}
    name = item.__name__.removesuffix("Schema")
    return type(f"{name}Page", (Schema,), {"items": list_of(item, f"{name}Item"), **counts})


def complete_spec(spec: Any) -> dict[str, Any]:
    """Adds what holds for every operation: the bearer token and the error shape."""
    components = spec.setdefault("components", {})
    components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    components.setdefault("schemas", {})["Error"] = ERROR_SCHEMA
    spec["security"] = [{"token": []}]
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    for operations in spec["paths"].values():
        for operation in operations.values():
            operation["responses"]["4XX"] = {"description": "Refused", "content": content}
    return spec
