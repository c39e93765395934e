"""The API's prefix, paging and error shape."""

from functools import cache
from typing import Any

from apiflask import APIBlueprint, Schema, fields, validators

from milaan_web.addresses import API_PREFIX
from milaan_web.paging import PER_PAGE

MAX_PER_PAGE = 200

ERROR_SCHEMA = {
    "type": "object",
    "required": ["error"],
    "properties": {
        "error": {
            "type": "object",
            "required": ["code", "message", "details"],
            "properties": {
                "code": {"type": "string", "description": "Stable, for programs."},
                "message": {"type": "string", "description": "One line, for people."},
                "details": {"type": "object", "description": "What is wrong with each field."},
            },
        }
    },
}


def api_blueprint(feature: str) -> APIBlueprint:
    return APIBlueprint(f"{feature}_api", __name__, tag=feature.title(), url_prefix=API_PREFIX)


class PageQuery(Schema):
    page = fields.Integer(load_default=1, validate=validators.Range(min=1))
    per_page = fields.Integer(load_default=PER_PAGE, validate=validators.Range(1, MAX_PER_PAGE))


@cache
def page_of(item: type[Schema]) -> type[Schema]:
    """The schema of a `Page` of `item`."""
    counts = {name: fields.Integer() for name in ("page", "per_page", "pages", "total")}
    members = {"items": fields.List(fields.Nested(item)), **counts}
    return type(item.__name__.removesuffix("Schema") + "Page", (Schema,), members)


def complete_spec(spec: dict[str, Any]) -> dict[str, Any]:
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
