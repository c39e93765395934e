import os
import socket

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance
from tests.web.world import build_world

EXAMPLES = int(os.environ.get("MILAAN_FUZZ_EXAMPLES", "4"))


@pytest.mark.filterwarnings("error:.*already been added to the spec")
def test_no_generated_request_gets_a_server_error_or_an_undocumented_answer(app, api, monkeypatch):
    world = build_world(api)
    # Only a worker fetches an address, and none runs from here on.
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("The web app fetched."))
    statuses = []
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", app)
    schema.config.generation.update(with_security_parameters=False)
    schema.validate()
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) > 30
    headers = {"Authorization": api.environ_base["HTTP_AUTHORIZATION"]}
    # Deletions come last, and of the parts before the whole, so that requests meet real rows.
    for operation in sorted(operations, key=lambda o: (o.method.upper() == "DELETE", -len(o.path))):
        exercise(operation, world, headers, statuses)
    assert {200, 201, 202, 204, 422} <= set(statuses)
    assert 401 not in statuses


def exercise(operation, world, headers, statuses):
    ids = {parameter.name: world[parameter.name] for parameter in operation.path_parameters}
    valid = operation.as_strategy(path_parameters=ids)
    invalid = operation.as_strategy(generation_mode=GenerationMode.NEGATIVE)
    takes_input = operation.body or operation.query

    @settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck))
    @given(st.tuples(valid, invalid) if takes_input else st.tuples(valid))
    def send(cases):
        for case in cases:
            case.path_parameters = ids
            checks = [not_a_server_error, response_schema_conformance]
            response = case.call(headers=headers)
            statuses.append(response.status_code)
            case.validate_response(response, checks=checks)

    send()
