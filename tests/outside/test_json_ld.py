"""The JSON-LD uses only schema.org's types and properties, each where it is allowed."""

import json

import pytest

from schema_org import Vocabulary

pytestmark = pytest.mark.specs


@pytest.fixture(scope="module")
def vocabulary(specs):
    return Vocabulary(json.loads((specs / "schemaorg-30.0.jsonld").read_text(encoding="utf-8")))


def test_every_graph_is_valid(site, vocabulary):
    graphs = {file.parent.name: json.loads(file.read_bytes()) for file in site.public.glob("*/schema.jsonld")}
    assert {"cafe-etoile", "dune-software", "green-valley-plumbing", "every-key", "name-only"} <= graphs.keys()
    for graph in graphs.values():
        assert graph["@context"] == "https://schema.org"
        assert graph["@graph"]
    assert {slug: faults for slug, graph in graphs.items() if (faults := vocabulary.faults(graph))} == {}


@pytest.mark.parametrize(
    ("node", "fault"),
    [
        ({"@type": "Plumbr"}, "Plumbr is not a type"),
        ({"@id": "#business"}, "a node has no type"),
        ({"@type": "Plumber", "phone": "+15125550142"}, "phone is not a property"),
        ({"@type": "SoftwareApplication", "documentation": "x"}, "documentation is not allowed on SoftwareApplication"),
        ({"@type": "Plumber", "geo": [{"@type": "GeoCoordinates", "lat": 1}]}, "lat is not a property"),
        ({"@type": "Plumber", "address": {"@type": "Offer"}}, "address cannot hold Offer"),
        ({"@type": "WebAPI", "provider": {"@id": "#nobody"}}, "provider refers to no node"),
        ({"@type": "OpeningHoursSpecification", "dayOfWeek": ["Monday", "Mo"]}, "dayOfWeek cannot be Mo"),
    ],
)
def test_the_checker_finds_a_fault(vocabulary, node, fault):
    assert vocabulary.faults({"@graph": [node]}) == [fault]
