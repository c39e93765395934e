"""The filter of a list of stories, which pages and the API read from the address alike."""

from apiflask import Schema, fields, validators

from milaan_engine.stories.agencies import AGENCIES
from milaan_engine.stories.kinds import KINDS
from milaan_store.newsroom.browsing import ANY_AGENCY, NO_AGENCY, ORIGINAL
from milaan_store.newsroom.desk import TERMS

_SHORT = validators.Length(max=300)


class FilterQuery(Schema):
    kind = fields.String(validate=validators.OneOf([ORIGINAL, *KINDS]))
    agency = fields.String(validate=validators.OneOf([ANY_AGENCY, NO_AGENCY, *AGENCIES]))
    outlet = fields.String(validate=_SHORT)
    source_outlet = fields.String(validate=_SHORT)
    changed = fields.Boolean(metadata={"description": "Only stories with a changed fact."})
    since = fields.Date(metadata={"description": "The first day, in India."})
    until = fields.Date(metadata={"description": "The last day, in India."})
    q = fields.String(validate=_SHORT, metadata={"description": "In the headline or the author."})


class TermsQuery(Schema):
    terms = fields.String(validate=validators.OneOf(TERMS))
