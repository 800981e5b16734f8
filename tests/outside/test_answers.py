"""Questions about places and times that are easy to get wrong, asked of a running endpoint."""

import json
from collections.abc import Iterator
from datetime import date, timedelta

import pytest

from caller import request
from programs import Project, Runtime

BAR = """\
name: Night Owl
address: { city: Austin, region: TX, country: US }
service_area: { places: [Austin] }
timezone: America/Chicago
hours: Sa 22:15-04:15
services: [{ name: Table, duration: 60 min }]
booking: { services: [Table], interval: 60 min }
"""


@pytest.fixture(scope="module")
def bar(tmp_path_factory) -> Iterator[Runtime]:
    project = Project(tmp_path_factory.mktemp("bar"), {"owl": BAR})
    project.build("https://agents.example")
    with project.serve() as running:
        yield running


def ask(runtime: Runtime, path: str, tool: str, **arguments) -> dict:
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
    return json.loads(request(runtime.url, path, call)[1])["result"]["structuredContent"]


@pytest.mark.parametrize("place", ["Austin, MN", "Austin, Minnesota"])
def test_a_namesake_in_another_state_is_not_said_to_be_served(bar, place):
    assert ask(bar, "/mcp/owl", "check_service_area", place=place)["served"] is not True


def test_a_district_that_the_content_does_not_name_is_undecided(bar):
    assert ask(bar, "/mcp/owl", "check_service_area", place="Hyde Park")["served"] is None


@pytest.mark.parametrize(("place", "count"), [("Austin", 1), ("Austin, TX", 1), ("Austin TX", 1), ("Austin, MN", 0)])
def test_the_directory_reads_a_town_with_its_state(bar, place, count):
    assert len(ask(bar, "/mcp", "find_businesses", place=place)["businesses"]) == count


def test_slots_keep_their_interval_across_midnight(bar):
    soon = date.today() + timedelta(days=7)
    saturday = soon + timedelta(days=5 - soon.weekday())
    night = {"from": f"{saturday}T12:00", "to": f"{saturday + timedelta(days=1)}T12:00"}
    slots = ask(bar, "/mcp/owl", "check_availability", service="Table", **night)["slots"]
    assert {slot["start"][14:16] for slot in slots} == {"15"}
