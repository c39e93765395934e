import copy
import pickle

from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from tests.servers import on_both_databases

from milaan_engine.errors import Worded
from milaan_store.checks.operations import submit_text

NAMES = st.text(st.characters(exclude_categories=["Cs", "Cc"]))


def parts(message):
    values = {name: parts(value) for name, value in getattr(message, "values", {}).items()}
    return str(message), getattr(message, "wording", None), values


@on_both_databases
@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(NAMES)
@example('{"$worded": {0}')
def test_a_message_keeps_its_values_through_a_pipe_and_the_database(session, admin, name):
    message = Worded("{name}: {cause}", name=name, cause=Worded("Over {most:,}.", most=2000))
    check = submit_text(session, admin, "a", "पाठ")
    check.error = pickle.loads(pickle.dumps(message))
    check.content.flags = [{"reason": copy.deepcopy(message), "$worded": name}]
    session.commit()
    session.expire_all()
    assert check.error == f"{name}: Over 2,000."
    assert parts(check.error) == parts(check.content.flags[0]["reason"]) == parts(message)
    check.error = name
    session.commit()
    session.expire_all()
    assert check.error == name
