"""An owner's changes to a collection's settings and sharing."""

from collections.abc import Iterable

from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError
from milaan_engine.scorers.names import validate_name
from milaan_store.accounts.members import member_named
from milaan_store.corpus.browsing import members_of
from milaan_store.corpus.collections import rename_collection, share_collection
from milaan_store.corpus.models import Collection


def configure_collection(
    session: Session,
    collection: Collection,
    *,
    name: str | None = None,
    scorer: str | None = None,
    allowed_texts: bool | None = None,
    shared_with_everyone: bool | None = None,
    members: Iterable[str] | None = None,
) -> None:
    """What is None stays as it is. `members` are user names, and replace the earlier ones."""
    if name is not None:
        rename_collection(session, collection, name)
    if scorer not in (None, collection.scorer):
        collection.scorer = validate_name(scorer)
    if allowed_texts is not None:
        collection.allowed_texts = allowed_texts
    everyone = collection.shared_with_everyone
    if shared_with_everyone is not None:
        everyone = shared_with_everyone
    if members is None:
        readers = members_of(session, collection)
    else:
        readers = [member_named(session, member) for member in set(members)]
    reader_ids = {reader.id for reader in readers} - {collection.owner_id}
    if collection.allowed_texts and (everyone or reader_ids) and not collection.owner.is_admin:
        raise MilaanError(
            "Only an administrator may share allowed texts: they clear matches in others' checks.",
            "invalid",
        )
    share_collection(session, collection, reader_ids, everyone=everyone)
