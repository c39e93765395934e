"""The dashboard's filters, which the pages and the API read alike."""

from typing import Any

from apiflask import Schema, fields, validators
from marshmallow import pre_load

from milaan_store.dashboard.selection import BANDS, STATES, Selection, choose_selection
from milaan_web.context import db, me


class SelectionQuery(Schema):
    collection_id = fields.Integer(data_key="collection")
    first_day = fields.Date(data_key="from")
    last_day = fields.Date(data_key="to", metadata={"description": "This day is included."})

    @pre_load
    def _without_blanks(self, given: Any, **_options: Any) -> dict[str, Any]:
        """A form sends its empty fields too."""
        return {name: value for name, value in given.items() if value != ""}


class ReportsQuery(SelectionQuery):
    band = fields.Integer(
        validate=validators.Range(0, BANDS - 1),
        metadata={"description": "0 is a similarity of 0-10%, 1 is 11-20%, and so on."},
    )
    source = fields.Integer(validate=validators.Range(1, 2**63 - 1))
    state = fields.String(validate=validators.OneOf(list(STATES)))


def take_selection(query: dict[str, Any]) -> Selection:
    """Leaves the other arguments in `query`."""
    chosen = {name: query.pop(name, None) for name in ("collection_id", "first_day", "last_day")}
    return choose_selection(db(), me(), **chosen)


def as_arguments(selection: Selection) -> dict[str, Any]:
    """For `url_for`, which leaves out what is None."""
    collection = selection.collection and selection.collection.id
    return {"collection": collection, "from": selection.first_day, "to": selection.last_day}
