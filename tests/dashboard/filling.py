"""Rows as finished checks leave them, without running any."""

from sqlalchemy import insert

from milaan_store.checks.models import Check, Reuse
from milaan_store.reports.models import Review


def add_checks(session, checks):
    """Each has columns, and perhaps a `verdict` and `sources` as (key, collection)."""
    plain = {"name": "essay", "status": "done", "documents_searched": 5, "collection_id": None}
    rows = [plain | {k: v for k, v in c.items() if k not in ("verdict", "sources")} for c in checks]
    inserted = insert(Check).returning(Check.id, sort_by_parameter_order=True)
    ids = session.scalars(inserted.execution_options(render_nulls=True), rows).all()
    reviews, reuses = [], []
    for check_id, check, row in zip(ids, checks, rows, strict=True):
        if check.get("verdict"):
            reviews.append({"check_id": check_id, "verdict": check["verdict"]})
        repeated = {name: row[name] for name in ("owner_id", "collection_id", "created_at")}
        reuses += [
            {"check_id": check_id, "source": key, "source_collection_id": place, "words": 40}
            | repeated
            for key, place in check.get("sources", ())
        ]
    for model, some in ((Review, reviews), (Reuse, reuses)):
        if some:
            session.execute(insert(model).execution_options(render_nulls=True), some)
    session.commit()
    return ids
