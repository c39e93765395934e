from sqlalchemy import literal, select
from tests.servers import on_both_databases

from milaan_store.references import Reference, SourceKind, check_id_in, ids_of, key_of_check


@on_both_databases
def test_the_keys_that_are_stored_keep_their_meaning_in_python_and_in_sql(session):
    keys = [1_798_900_000_000_000, -7, 7]
    assert ids_of(SourceKind.CONTENT, keys) == [1_798_900_000_000_000, 7]
    assert ids_of(SourceKind.CHECK, keys) == [7] and key_of_check(7) == -7
    assert [Reference.from_key(key).key for key in keys] == keys
    assert [session.scalar(select(check_id_in(literal(key)))) for key in keys] == [None, 7, None]
