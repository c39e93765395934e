"""What later features do inside the transactions of earlier ones, in this order.

They are named and not imported, since each builds on the module that calls it.
"""

from pkgutil import resolve_name
from typing import Any

from sqlalchemy.orm import Session

# When a collection gains or loses documents. Told its id and kind.
AFTER_CHANGE = ["milaan_store.newsroom.operations:queue_intake"]
# When text is deleted, for copies of it that no foreign key leads to.
AFTER_ERASING = ["milaan_store.reports.exports:erase_exports_of_deleted_sources"]
# When jobs fail for good. Told their kind and ids.
AFTER_FAILURE = ["milaan_store.webhooks.events:announce_failure"]
# When documents are deleted. Told their collection and their names.
AFTER_REMOVING = ["milaan_store.imports.overview:forget_imports"]
# For a member's storage limit. Told the member, each gives a number of bytes.
STORED_TEXTS = [
    "milaan_store.corpus.documents:stored_bytes",
    "milaan_store.checks.operations:stored_bytes",
]
STORED_FILES = [
    "milaan_store.uploads.operations:stored_bytes",
    "milaan_store.originals.operations:stored_bytes",
]


def run(hooks: list[str], session: Session, *told: object) -> list[Any]:
    return [resolve_name(hook)(session, *told) for hook in hooks]
