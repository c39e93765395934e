"""Collections and their documents."""

from typing import Any

from apiflask import Schema, fields

from milaan_engine.reading import read_text
from milaan_store.corpus import browsing, collections
from milaan_store.corpus.access import get_collection, get_document
from milaan_store.corpus.configuring import configure_collection
from milaan_store.corpus.documents import Added, NewDocument, add_documents, remove_documents
from milaan_store.corpus.models import Collection, Document
from milaan_web.api.conventions import PageQuery, api_blueprint, page_of
from milaan_web.context import db, me
from milaan_web.paging import Page, paginate

blueprint = api_blueprint("collections")

REPLACE = "Replace a document of the same name. Otherwise the new one gets a number."


class CollectionChangeSchema(Schema):
    name = fields.String()
    scorer = fields.String()
    allowed_texts = fields.Boolean(metadata={"description": "Matches with it are not counted."})
    shared_with_everyone = fields.Boolean()
    members = fields.List(fields.String(), metadata={"description": "Names of those who may read."})


class NewCollectionSchema(CollectionChangeSchema):
    name = fields.String(required=True)


class CollectionSummarySchema(Schema):
    id = fields.Integer()
    name = fields.String()
    owner = fields.String(attribute="owner.name")
    kind = fields.String()
    scorer = fields.String()
    allowed_texts = fields.Boolean()
    shared_with_everyone = fields.Boolean()
    retention_days = fields.Integer(allow_none=True)
    created_at = fields.DateTime()


class CollectionSchema(CollectionSummarySchema):
    documents = fields.Method("count_documents", metadata={"type": "integer"})
    members = fields.Method(
        "name_members",
        allow_none=True,
        metadata={"type": "array", "items": {"type": "string"}, "description": "For its owner."},
    )

    def count_documents(self, collection: Collection) -> int:
        return collections.document_counts(db(), [collection.id])[collection.id]

    def name_members(self, collection: Collection) -> list[str] | None:
        if collection.owner_id != me().id:
            return None
        return [user.name for user in browsing.members_of(db(), collection)]


class DocumentQuery(PageQuery):
    q = fields.String(load_default="", metadata={"description": "In the name, author or text."})


class NewDocumentSchema(Schema):
    name = fields.String(required=True)
    text = fields.String(required=True)
    metadata = fields.Dict(load_default=dict)
    replace = fields.Boolean(load_default=False, metadata={"description": REPLACE})


class AddedSchema(Schema):
    id = fields.Integer(attribute="document_id")
    name = fields.String()
    outcome = fields.String(metadata={"enum": ["added", "replaced", "unchanged"]})


class DocumentSummarySchema(Schema):
    id = fields.Integer()
    collection_id = fields.Integer()
    name = fields.String()
    metadata = fields.Dict(attribute="details")
    sentence_count = fields.Integer()
    updated_at = fields.DateTime()


class DocumentSchema(DocumentSummarySchema):
    text = fields.String(attribute="content.text")


@blueprint.get("/collections")
@blueprint.input(PageQuery, location="query")
@blueprint.output(page_of(CollectionSummarySchema))
def index(query_data: dict[str, int]) -> Page:
    """List the collections that you may read"""
    return paginate(browsing.collections_of(me()), **query_data)


@blueprint.post("/collections")
@blueprint.input(NewCollectionSchema)
@blueprint.output(CollectionSchema, 201)
def create(json_data: dict[str, Any]) -> Collection:
    """Create a collection, private unless you say otherwise"""
    collection = collections.create_collection(db(), me(), json_data.pop("name"))
    configure_collection(db(), collection, **json_data)
    db().commit()
    return collection


@blueprint.get("/collections/<int:collection_id>")
@blueprint.output(CollectionSchema)
def show(collection_id: int) -> Collection:
    """A collection's settings and size"""
    return get_collection(db(), me(), collection_id)


@blueprint.patch("/collections/<int:collection_id>")
@blueprint.input(CollectionChangeSchema)
@blueprint.output(CollectionSchema)
def change(collection_id: int, json_data: dict[str, Any]) -> Collection:
    """Rename, share or unshare a collection, or change its settings"""
    collection = get_collection(db(), me(), collection_id, to_change=True)
    configure_collection(db(), collection, **json_data)
    db().commit()
    return collection


@blueprint.delete("/collections/<int:collection_id>")
@blueprint.output({}, 204)
def delete(collection_id: int) -> None:
    """Delete a collection and every copy of its documents"""
    collections.delete_collection(db(), get_collection(db(), me(), collection_id, to_change=True))
    db().commit()


@blueprint.get("/collections/<int:collection_id>/documents")
@blueprint.input(DocumentQuery, location="query")
@blueprint.output(page_of(DocumentSummarySchema))
def list_documents(collection_id: int, query_data: dict[str, Any]) -> Page:
    """List or search a collection's documents"""
    collection = get_collection(db(), me(), collection_id)
    return paginate(browsing.documents_of(db(), collection, query_data.pop("q")), **query_data)


@blueprint.post("/collections/<int:collection_id>/documents")
@blueprint.input(NewDocumentSchema)
@blueprint.output(AddedSchema, 201)
def add_document(collection_id: int, json_data: dict[str, Any]) -> Added:
    """Add one text

    The next check searches it. For files and for many texts, make an import.
    """
    collection = get_collection(db(), me(), collection_id, to_change=True)
    reading = read_text(json_data["name"], json_data["text"])
    document = NewDocument(
        reading.name, reading.text, json_data["metadata"], replaces=json_data["replace"]
    )
    (added,) = add_documents(db(), collection, [document])
    db().commit()
    return added


@blueprint.get("/documents/<int:document_id>")
@blueprint.output(DocumentSchema)
def show_document(document_id: int) -> Document:
    """A document with its text"""
    return get_document(db(), me(), document_id)


@blueprint.delete("/documents/<int:document_id>")
@blueprint.output({}, 204)
def delete_document(document_id: int) -> None:
    """Delete every copy of a document"""
    document = get_document(db(), me(), document_id, to_change=True)
    remove_documents(db(), document.collection, [document.id])
    db().commit()
