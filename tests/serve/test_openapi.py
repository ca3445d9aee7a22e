"""schemathesis sends what the OpenAPI description allows, and what it forbids."""

import pytest
import schemathesis
from hypothesis import HealthCheck, given, seed, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.serve.live import live

CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]


@pytest.fixture(scope="module")
def schema(make_service, tmp_path_factory):
    # A short card and a small window keep every turn short, whatever max_new_tokens says.
    card = tmp_path_factory.mktemp("card") / "mira.json"
    card.write_text('{"name": "Mira", "description": "She keeps the light.", "first_mes": "Hi."}')
    with live(make_service(character=card, window=256, max_new_tokens=4)) as client:
        schema = schemathesis.openapi.from_url(str(client.base_url.join("/openapi.json")))
        schema.validate()
        yield schema


@pytest.mark.parametrize("mode", list(GenerationMode), ids=lambda mode: mode.value)
@pytest.mark.parametrize("path", ["/", "/v1/chat/completions"])
def test_no_request_gets_a_500(schema, path, mode):
    @seed(7)
    @settings(max_examples=25, suppress_health_check=list(HealthCheck))
    @given(schema[path]["POST"].as_strategy(generation_mode=mode))
    def send(case):
        case.call_and_validate(checks=CHECKS)

    send()
