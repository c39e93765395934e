import io

import pytest
from sqlalchemy import func, select
from tests.servers import on_both_databases

from milaan_engine.errors import MilaanError
from milaan_store.checks.models import Check
from milaan_store.checks.operations import CheckOptions, keep_check, submit_file, submit_text
from milaan_store.corpus import access, collections
from milaan_store.corpus.documents import NewDocument, add_documents, remove_documents, texts_by_key
from milaan_store.corpus.models import Document
from milaan_store.uploads.models import UploadPart

pytestmark = on_both_databases

ESSAY = "नदियाँ हमारी सभ्यता की जननी हैं। इनके किनारे नगर बसे।"


@pytest.fixture
def collection(session, admin):
    made = collections.create_collection(session, admin, "निबंध")
    session.commit()
    return made


def count(session, model):
    return session.scalar(select(func.count()).select_from(model))


def test_a_document_is_its_name_and_never_its_content(session, collection):
    a, b = add_documents(session, collection, [NewDocument("a", ESSAY), NewDocument("b", ESSAY)])
    assert a.document_id != b.document_id and a.key != b.key

    same, new = add_documents(
        session, collection, [NewDocument("a", ESSAY), NewDocument("b", "नया", replaces=True)]
    )
    assert (same.outcome, same.key) == ("unchanged", a.key)
    assert (new.outcome, new.document_id) == ("replaced", b.document_id)
    assert texts_by_key(session, [a.key, b.key, new.key]) == {a.key: ESSAY, new.key: "नया"}


def test_sentences_and_details_are_stored(session, admin, collection):
    details = {"author": "मीरा", "outlet": "भाषा"}
    (added,) = add_documents(session, collection, [NewDocument("a", ESSAY, details)])
    document = access.get_document(session, admin, added.document_id)
    assert (document.author, document.details, document.sentence_count) == ("मीरा", details, 2)
    assert [ESSAY[start:end] for start, end in document.content.sentences] == [
        "नदियाँ हमारी सभ्यता की जननी हैं।",
        "इनके किनारे नगर बसे।",
    ]


def test_a_key_is_never_given_out_again(session, collection):
    (first,) = add_documents(session, collection, [NewDocument("a", ESSAY)])
    remove_documents(session, collection, [first.document_id])
    (second,) = add_documents(session, collection, [NewDocument("a", "कुछ और", replaces=True)])
    assert second.key != first.key and second.document_id != first.document_id


def test_characters_that_a_database_refuses_keep_their_place(session, collection):
    odd = NewDocument("a\x00", "क\x00ख\ud800ग", {"title": "\ud800"})
    (added,) = add_documents(session, collection, [odd])
    assert texts_by_key(session, [added.key]) == {added.key: "क\ufffdख\ufffdग"}
    assert add_documents(session, collection, [odd])[0].outcome == "unchanged"


def test_a_collection_is_private_until_it_is_shared(session, admin, member, collection):
    def refusal(**how):
        with pytest.raises(MilaanError) as raised:
            access.get_collection(session, member, collection.id, **how)
        return raised.value.code

    assert refusal() == "not-found"
    for members, everyone in (([member.id], False), ([], True)):
        collections.share_collection(session, collection, members, everyone=everyone)
        assert access.readable_collections(session, member) == [collection]
        assert refusal(to_change=True) == "forbidden"
    collections.share_collection(session, collection, [])
    assert refusal() == "not-found"


def test_the_administrator_does_not_read_a_private_collection(session, admin, member):
    collections.create_collection(session, member, "mine")
    assert access.readable_collections(session, admin) == []


def test_one_owner_has_one_collection_of_a_name(session, admin, member, collection):
    assert collections.ensure_collection(session, admin, "निबंध") is collection
    assert collections.create_collection(session, member, "निबंध") is not collection
    with pytest.raises(MilaanError, match="already"):
        collections.create_collection(session, admin, "निबंध")


@pytest.mark.parametrize("whole_collection", [False, True])
def test_deleting_leaves_no_byte_behind(session, admin, collection, home, whole_collection):
    secret = "गुप्तवाक्यांश"
    text = f"{ESSAY} {secret}। " * 500
    added = keep_check(session, submit_text(session, admin, "a", text), collection)
    options = CheckOptions(document_id=added.document_id)
    submit_file(session, admin, "a.txt", io.BytesIO(text.encode()), options)
    session.commit()

    def on_disk():
        return any(secret.encode() in f.read_bytes() for f in home.rglob("*") if f.is_file())

    assert on_disk() == (session.bind.dialect.name == "sqlite")
    if whole_collection:
        collections.delete_collection(session, collection)
    else:
        assert remove_documents(session, collection, [added.document_id]) == 1
    session.commit()
    assert [count(session, model) for model in (Document, Check, UploadPart)] == [0, 0, 0]
    assert not on_disk()
