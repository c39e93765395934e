"""One page of a query's rows, for lists and for the API alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

from flask import request
from sqlalchemy import Select, func, select

from milaan_web.context import db

PER_PAGE = 50


@dataclass
class Page:
    items: Sequence[Any]
    page: int
    per_page: int
    total: int

    @property
    def pages(self) -> int:
        return ceil(self.total / self.per_page)


def paginate(
    query: Select[*tuple[Any, ...]], page: int | None = None, per_page: int = PER_PAGE
) -> Page:
    """Without `page`, the address's `?page=` says which. A query of several columns gives rows."""
    total = db().scalar(select(func.count()).select_from(query.order_by(None).subquery())) or 0
    if page is None:
        page = _asked_page(total, per_page)
    offset = (page - 1) * per_page
    if offset >= total:
        return Page([], page, per_page, total)
    rows = db().execute(query.limit(per_page).offset(offset))
    items = rows.scalars().all() if len(query.column_descriptions) == 1 else rows.all()
    return Page(items, page, per_page, total)


def page_of_list(items: Sequence[Any], page: int | None = None, per_page: int = PER_PAGE) -> Page:
    page = _asked_page(len(items), per_page) if page is None else page
    return Page(items[(page - 1) * per_page : page * per_page], page, per_page, len(items))


def _asked_page(total: int, per_page: int) -> int:
    return max(1, min(request.args.get("page", 1, type=int), ceil(total / per_page)))
