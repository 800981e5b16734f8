"""Raw MCP answers match the official JSON schema of each protocol version."""

import json
import uuid
from dataclasses import dataclass, field, replace
from http.client import HTTPConnection
from urllib.parse import urlsplit
from urllib.request import urlopen

import pytest
from jsonschema import ValidationError
from jsonschema.validators import validator_for

from programs import HERE, run
from test_mcp_clients import PLUMBER

STATELESS = "2026-07-28"
VERSIONS = ["2025-06-18", "2025-11-25", STATELESS]
CLIENT = {"name": "shopsign-tests", "version": "1"}


@dataclass
class Wire:
    """Speaks one protocol version, with no client library to tidy the answers."""

    url: str
    version: str
    schema: dict
    path: str = f"/mcp/{PLUMBER}"
    headers: dict = field(default_factory=dict)

    def validate(self, value, definition):
        section = "$defs" if "$defs" in self.schema else "definitions"
        validator = validator_for(self.schema)
        schema = {**self.schema, "$ref": f"#/{section}/{definition}"}
        validator(schema, format_checker=validator.FORMAT_CHECKER).validate(value)

    def post(self, method, params):
        headers = {"Content-Type": "application/json", "MCP-Protocol-Version": self.version, **self.headers}
        if self.version == STATELESS:
            meta = {"protocolVersion": self.version, "clientInfo": CLIENT, "clientCapabilities": {}}
            params = {**params, "_meta": {f"io.modelcontextprotocol/{key}": value for key, value in meta.items()}}
            headers["Mcp-Method"] = method
            if name := params.get("name", params.get("uri")):
                headers["Mcp-Name"] = name
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        connection = HTTPConnection(urlsplit(self.url).netloc, timeout=30)
        connection.request("POST", self.path, body, headers)
        answer = json.load(connection.getresponse())
        connection.close()
        self.validate(answer, "JSONRPCMessage")
        assert answer["id"] == 1
        return answer

    def result(self, method, definition, **params):
        answer = self.post(method, params)
        assert "result" in answer, answer
        self.validate(answer["result"], definition)
        return answer["result"]

    def call(self, tool, **arguments):
        """Makes a call that must succeed, and match the schema that is published for its result."""
        [listed] = [each for each in self.result("tools/list", "ListToolsResult")["tools"] if each["name"] == tool]
        result = self.result("tools/call", "CallToolResult", name=tool, arguments=arguments)
        assert not result.get("isError"), result
        if "structuredContent" in result:
            schema = listed.get("outputSchema") or self.schema_in_openapi(tool)
            validator_for(schema)(schema).validate(result["structuredContent"])
        return result.get("structuredContent")

    def schema_in_openapi(self, tool):
        with urlopen(f"{self.url}/{PLUMBER}/openapi-3.1.json") as reply:
            paths = json.load(reply)["paths"]
        [operation] = [item["post"] for path, item in paths.items() if path.endswith(f"/{tool}")]
        return operation["responses"]["200"]["content"]["application/json"]["schema"]


@pytest.fixture(params=VERSIONS)
def wire(request, runtime):
    schema = json.loads(run("node", HERE / "mcp_schema.ts", request.param))
    return Wire(runtime.url, request.param, schema)


@pytest.fixture
def owner(wire, runtime):
    return replace(wire, path="/mcp/owner", headers={"X-API-Key": runtime.new_key(PLUMBER)})


@pytest.fixture
def directory(wire):
    return replace(wire, path="/mcp")


@pytest.mark.parametrize("endpoint", ["business", "owner", "directory"])
def test_first_contact(wire, owner, directory, endpoint):
    wire = {"business": wire, "owner": owner, "directory": directory}[endpoint]
    if wire.version == STATELESS:
        assert STATELESS in wire.result("server/discover", "DiscoverResult")["supportedVersions"]
    else:
        hello = {"protocolVersion": wire.version, "capabilities": {}, "clientInfo": CLIENT}
        assert wire.result("initialize", "InitializeResult", **hello)["protocolVersion"] == wire.version
        assert wire.result("ping", "EmptyResult") == {}


def test_tools(wire):
    call = wire.call
    call("get_business_profile")
    call("search_business_info", query="warranty")
    call("check_hours")
    call("check_service_area", postal_code="10001")
    call("submit_inquiry", name="Ana Ruiz", message=f"A leak, reference {uuid.uuid4()}")
    start = call("check_availability", service="Drain cleaning")["slots"][-1]["start"]
    receipt = call("request_booking", service="Drain cleaning", start=start, name="Ana Ruiz", phone="+1 512 555 0100")
    call("get_booking", booking_token=receipt["booking_token"])
    call("cancel_booking", booking_token=receipt["booking_token"])
    assert wire.result("tools/call", "CallToolResult", name="submit_inquiry", arguments={})["isError"] is True


def test_the_owners_tools(wire, owner):
    start = wire.call("check_availability", service="Drain cleaning")["slots"][-1]["start"]
    booking = wire.call("request_booking", service="Drain cleaning", start=start, name="Ana", phone="+1 512 555 0100")
    for tool in ("get_lead", "confirm_booking", "decline_booking"):
        owner.call(tool, lead_id=booking["lead_id"])
    owner.call("set_lead_status", lead_id=booking["lead_id"], status="lost")
    draft = owner.call("draft_change", patch={"hours_note": "Ring first."}, reason="The bell is quiet")
    owner.call("set_draft_status", draft_id=draft["draft_id"], status="rejected")
    for tool in ("list_leads", "list_bookings", "list_drafts", "get_activity", "get_content", "get_schema_reference"):
        owner.call(tool)
    assert owner.result("tools/call", "CallToolResult", name="draft_change", arguments={})["isError"] is True
    if owner.version == STATELESS:
        assert owner.result("tools/list", "ListToolsResult")["cacheScope"] == "private"


def test_the_directorys_tool(directory):
    assert directory.call("find_businesses", query="a leak", lat=30.25, lon=-97.75)["businesses"]


def test_resources(wire):
    wire.result("resources/templates/list", "ListResourceTemplatesResult")
    resources = wire.result("resources/list", "ListResourcesResult")["resources"]
    assert resources
    for resource in resources:
        [content] = wire.result("resources/read", "ReadResourceResult", uri=resource["uri"])["contents"]
        assert content["uri"] == resource["uri"]


def test_prompts(wire):
    prompts = wire.result("prompts/list", "ListPromptsResult")["prompts"]
    assert prompts
    for prompt in prompts:
        assert wire.result("prompts/get", "GetPromptResult", name=prompt["name"])["messages"]


def test_errors(wire):
    assert wire.post("no/such/method", {})["error"]["code"] == -32601
    assert wire.post("tools/call", {"name": "no_such_tool"})["error"]["code"] == -32602
    missing = wire.post("resources/read", {"uri": "https://agents.example/nothing"})
    assert missing["error"]["code"] == (-32602 if wire.version == STATELESS else -32002)


def test_the_schema_refuses_a_damaged_answer(wire):
    result = wire.result("tools/list", "ListToolsResult")
    del result["tools"][0]["inputSchema"]
    with pytest.raises(ValidationError, match="'inputSchema' is a required property"):
        wire.validate(result, "ListToolsResult")
