"""Raw MCP answers match the official JSON schema of each protocol version."""

import json
import uuid
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from jsonschema import ValidationError
from jsonschema.validators import validator_for

pytestmark = pytest.mark.specs

STATELESS = "2026-07-28"
VERSIONS = ["2025-06-18", "2025-11-25", STATELESS]
CLIENT = {"name": "shopsign-tests", "version": "1"}


class Wire:
    """Speaks one protocol version, with no client library to tidy the answers."""

    def __init__(self, url, version, schema):
        self.host = urlsplit(url).netloc
        self.version = version
        self.schema = schema

    def validate(self, value, definition):
        section = "$defs" if "$defs" in self.schema else "definitions"
        validator = validator_for(self.schema)
        schema = {**self.schema, "$ref": f"#/{section}/{definition}"}
        validator(schema, format_checker=validator.FORMAT_CHECKER).validate(value)

    def post(self, method, params):
        headers = {"Content-Type": "application/json", "MCP-Protocol-Version": self.version}
        if self.version == STATELESS:
            meta = {"protocolVersion": self.version, "clientInfo": CLIENT, "clientCapabilities": {}}
            params = {**params, "_meta": {f"io.modelcontextprotocol/{key}": value for key, value in meta.items()}}
            headers["Mcp-Method"] = method
            if name := params.get("name", params.get("uri")):
                headers["Mcp-Name"] = name
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        connection = HTTPConnection(self.host, timeout=30)
        connection.request("POST", "/mcp/green-valley-plumbing", body, headers)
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


@pytest.fixture(params=VERSIONS)
def wire(request, runtime, specs):
    schema = json.loads((specs / f"mcp-{request.param}.schema.json").read_text(encoding="utf-8"))
    return Wire(runtime.url, request.param, schema)


def test_first_contact(wire):
    if wire.version == STATELESS:
        assert STATELESS in wire.result("server/discover", "DiscoverResult")["supportedVersions"]
    else:
        hello = {"protocolVersion": wire.version, "capabilities": {}, "clientInfo": CLIENT}
        assert wire.result("initialize", "InitializeResult", **hello)["protocolVersion"] == wire.version
        assert wire.result("ping", "EmptyResult") == {}


def test_tools(wire):
    tools = {tool["name"]: tool for tool in wire.result("tools/list", "ListToolsResult")["tools"]}

    def call(tool, **arguments):
        result = wire.result("tools/call", "CallToolResult", name=tool, arguments=arguments)
        assert not result.get("isError"), result
        if schema := tools[tool].get("outputSchema"):
            validator_for(schema)(schema).validate(result["structuredContent"])
        return result.get("structuredContent")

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
