"""The schema that editors get accepts real content, as jsonschema reads it."""

import json

import pytest
import yaml
from jsonschema.validators import validator_for

from programs import HERE, REPOSITORY

FILES = sorted([*(REPOSITORY / "content/businesses").rglob("*.yaml"), *(HERE / "businesses").glob("*.yaml")])


def faults(business: dict) -> list[str]:
    schema = json.loads((REPOSITORY / "content/business.schema.json").read_text(encoding="utf-8"))
    validator = validator_for(schema)
    validator.check_schema(schema)
    return [f"{error.json_path}: {error.message}" for error in validator(schema).iter_errors(business)]


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_it_accepts_a_business_but_no_unknown_key(file):
    # Editors read YAML 1.2, in which a date is text.
    business = json.loads(json.dumps(yaml.safe_load(file.read_text(encoding="utf-8")), default=str))
    assert faults(business) == []
    assert faults(business | {"opening_times": "9am-5pm"})
    assert faults(business | {"booking": {"capacty": 2}})
