"""openapi-spec-validator accepts the OpenAPI documents."""

import json

import pytest
from openapi_spec_validator import OpenAPIV30SpecValidator, OpenAPIV31SpecValidator

OPERATIONS = {
    "cafe-etoile": {"submit_inquiry"},
    "dune-software": {"request_dev_consultation"},
    "green-valley-plumbing": {"submit_inquiry", "request_callback", "request_quote", "request_booking"},
    "every-key": {"submit_inquiry", "request_callback", "request_quote", "request_repair", "request_booking"},
    "name-only": set(),
}
BOOKING_TOOLS = {"check_availability", "get_booking", "reschedule_booking", "cancel_booking"}


def read(file):
    return json.loads(file.read_text(encoding="utf-8"))


def faults(document):
    return [error.message for error in OpenAPIV30SpecValidator(document).iter_errors()]


def test_every_document_is_valid(site):
    found = {str(file.relative_to(site.public)): faults(read(file)) for file in site.public.rglob("openapi.json")}
    assert {f"{slug}/openapi.json" for slug in OPERATIONS} <= found.keys()
    assert {file: messages for file, messages in found.items() if messages} == {}


@pytest.mark.parametrize("slug", OPERATIONS)
def test_the_newer_document_is_valid_and_has_the_same_paths(site, slug):
    newer = read(site.public / slug / "openapi-3.1.json")
    assert [error.message for error in OpenAPIV31SpecValidator(newer).iter_errors()] == []
    assert newer["paths"].keys() == read(site.public / slug / "openapi.json")["paths"].keys()


@pytest.mark.parametrize("slug", OPERATIONS)
def test_each_action_is_an_operation(site, slug):
    paths = read(site.public / slug / "openapi.json")["paths"]
    actions = {path.rpartition("/")[2] for path, item in paths.items() if "/leads/" in path and "post" in item}
    assert OPERATIONS[slug] <= actions
    assert bool(actions) == bool(OPERATIONS[slug])
    tools = {path.rpartition("/")[2] for path in paths if "/tools/" in path}
    assert tools >= {"get_business_profile", "search_business_info"}
    assert tools & BOOKING_TOOLS == (BOOKING_TOOLS if "request_booking" in actions else set())


def test_the_validator_refuses_a_damaged_document(site):
    document = read(site.public / "dune-software/openapi.json")
    del document["info"]["version"]
    [fault] = faults(document)
    assert fault.replace('"', "'").startswith("'version' is a required property")
