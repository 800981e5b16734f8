"""The official TypeScript and Python MCP clients can use a business, with `initialize` and without it."""

import asyncio
import json
import uuid

import httpx2
import mcp
import pytest
from mcp.client.streamable_http import streamable_http_client

from programs import HERE, run

# "auto" falls back to `initialize` in silence, so every connection checks the version that it ended with.
VERSIONS = {"legacy": "2025-11-25", "auto": "2026-07-28"}
PLUMBER = "green-valley-plumbing"


def typescript(url, mode, calls, headers=None):
    plan = json.dumps({"url": url, "mode": mode, "headers": headers or {}, "calls": calls})
    return json.loads(run("node", HERE / "mcp_client.ts", stdin=plan))


def python(url, mode, calls, headers=None):
    async def talk():
        async with (
            httpx2.AsyncClient(headers=headers, timeout=60) as http,
            mcp.Client(streamable_http_client(url, http_client=http), mode=mode) as client,
        ):
            listed = await client.list_tools()
            results = [await client.call_tool(name, arguments) for name, arguments in calls]
            return {
                "version": client.protocol_version,
                "tools": [tool.name for tool in listed.tools],
                "results": [result.model_dump(mode="json", by_alias=True, exclude_none=True) for result in results],
            }

    return asyncio.run(asyncio.wait_for(talk(), timeout=60))


@pytest.fixture(params=[typescript, python])
def client(request):
    return request.param


@pytest.fixture(params=VERSIONS, ids=VERSIONS.get)
def connect(request, client, runtime):
    """Connects to a business, lists its tools and makes the given calls."""

    def connect(slug, *calls):
        seen = client(f"{runtime.url}/mcp/{slug}", request.param, calls)
        assert seen["version"] == VERSIONS[request.param]
        return seen

    return connect


def stored_lead(runtime, result):
    assert not result.get("isError"), result
    receipt = result["structuredContent"]
    assert receipt["ok"] is True
    assert json.loads(result["content"][0]["text"]) == receipt
    [lead] = [lead for lead in runtime.leads() if lead["lead_id"] == receipt["lead_id"]]
    return lead


def test_lists_the_tools_of_one_business(connect):
    tools = set(connect(PLUMBER)["tools"])
    assert {"get_business_profile", "search_business_info", "submit_inquiry", "request_callback"} <= tools
    assert {"check_hours", "check_service_area", "check_availability"} <= tools
    assert {"request_booking", "get_booking", "cancel_booking"} <= tools
    assert "request_dev_consultation" not in tools


def test_checks_hours_and_the_service_area(connect):
    calls = [("check_hours", {"at": "2027-07-05T10:00"}), ("check_service_area", {"postal_code": "10001"})]
    hours, area = (result["structuredContent"] for result in connect(PLUMBER, *calls)["results"])
    assert (hours["open"], hours["next_change"]) == (False, "2027-07-06T08:00:00-05:00")
    assert area["served"] is None


def test_reads_the_profile(connect):
    [result] = connect(PLUMBER, ("get_business_profile", {}))["results"]
    markdown, data = (item["text"] for item in result["content"])
    assert markdown.startswith("# Green Valley Plumbing\n")
    assert json.loads(data)["address"]["postal_code"] == "78704"


def test_searches(connect):
    [result] = connect(PLUMBER, ("search_business_info", {"query": "are estimates free"}))["results"]
    assert result["structuredContent"]["results"][0]["title"] == "Do you charge for estimates?"


def test_hears_every_invalid_field_as_a_tool_error(connect, runtime):
    before = len(runtime.leads())
    [result] = connect(PLUMBER, ("request_callback", {"name": "Ana Ruiz", "email": "nowhere"}))["results"]
    assert result["isError"] is True
    refusal = json.loads(result["content"][0]["text"])
    assert refusal["error"] == "validation_error"
    assert {issue["path"] for issue in refusal["issues"]} == {"phone", "email"}
    assert len(runtime.leads()) == before


def test_leaves_a_lead(connect, runtime):
    fields = {"name": "Zoë Ruiz", "email": "zoe@customer.example", "message": f"A leak, reference {uuid.uuid4()}"}
    [result] = connect(PLUMBER, ("submit_inquiry", fields))["results"]
    lead = stored_lead(runtime, result)
    assert (lead["business"], lead["action"], lead["source"]) == (PLUMBER, "submit_inquiry", "mcp")
    assert lead["fields"] == fields


def test_leaves_a_custom_lead_with_a_numeric_budget(connect, runtime):
    fields = {
        "client_name": "Omar Haddad",
        "client_email_or_phone": "omar@customer.example",
        "project_type": "web_application",
        "budget_range_usd": 15000,
        "requirements_notes": f"A portal, reference {uuid.uuid4()}",
    }
    [result] = connect("dune-software", ("request_dev_consultation", fields))["results"]
    lead = stored_lead(runtime, result)
    assert result["structuredContent"]["project_type"] == "web_application"
    assert (lead["business"], lead["action"]) == ("dune-software", "request_dev_consultation")
    assert lead["fields"] == fields
