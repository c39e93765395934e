import errno

import pytest
from sqlalchemy import text
from sqlalchemy.exc import DBAPIError
from tests.servers import free_port, on_both_databases

from milaan_store import db
from milaan_store.checks.operations import submit_text
from milaan_store.errors import outage


def test_a_full_disk_is_named_and_the_error_quotes_no_text(session, admin):
    session.execute(text("PRAGMA max_page_count = 1"))
    with pytest.raises(DBAPIError) as raised:
        submit_text(session, admin, "a", "गुप्त वाक्य। " * 9000)
    assert outage(raised.value).code == "disk-full" and "गुप्त" not in str(raised.value)
    assert outage(OSError(errno.ENOSPC, "No space left on device")).code == "disk-full"


def test_a_database_that_is_down_is_named():
    engine = db.engine_for(f"postgresql://milaan@127.0.0.1:{free_port()}/milaan")
    with pytest.raises(DBAPIError) as raised:
        engine.connect()
    assert outage(raised.value).code == "database"


@on_both_databases
def test_a_fault_of_our_own_is_no_outage(session):
    with pytest.raises(DBAPIError) as raised:
        session.execute(text("SELECT * FROM nowhere"))
    assert outage(raised.value) is None
