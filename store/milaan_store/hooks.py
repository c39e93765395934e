"""What later features do inside the transactions of earlier ones, in this order.

They are named and not imported, since each builds on the module that calls it.
"""

from pkgutil import resolve_name

from sqlalchemy.orm import Session

# When a collection gains or loses documents. Told its id and kind.
AFTER_CHANGE = ["milaan_store.newsroom.operations:queue_intake"]
# When text is deleted, for copies of it that no foreign key leads to.
AFTER_ERASING = ["milaan_store.reports.exports:erase_exports_of_deleted_sources"]
# When jobs fail for good. Told their kind and ids.
AFTER_FAILURE = ["milaan_store.webhooks.events:announce_failure"]


def run(hooks: list[str], session: Session, *told: object) -> None:
    for hook in hooks:
        resolve_name(hook)(session, *told)
