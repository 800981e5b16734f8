"""Sends requests: one at a time to record an answer, and with wrk to measure a rate."""

import http.client
import json
import math
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from processes import LOAD_CORE, BenchError, Server, pinned, run

CONNECTIONS = 64
# As in load.lua.
HEADERS = {
    "Content-Type": "application/json",
    "Accept": "application/json, text/event-stream",
    "MCP-Protocol-Version": "2025-11-25",
}


@dataclass(frozen=True)
class Request:
    """A POST, or a GET if there is no body."""

    path: str
    body: str = ""


@dataclass(frozen=True)
class Answer:
    headers: list[tuple[str, str]]
    body: str


@dataclass(frozen=True)
class Load:
    answers: int
    mean_bytes: float
    lead_ids: list[str]
    figures: dict[str, float]


def tool_call(slug: str, tool: str, **arguments: str) -> Request:
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
    return Request(f"/mcp/{slug}", json.dumps(call, separators=(",", ":")))


def ask(server: Server, request: Request) -> Answer:
    with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=300)) as connection:
        if request.body:
            connection.request("POST", request.path, request.body, HEADERS)
        else:
            connection.request("GET", request.path)
        response = connection.getresponse()
        body = response.read().decode()
    if response.status != 200 or (request.body and json.loads(body).get("result", {"isError": True}).get("isError")):
        raise BenchError(f"{request} got {response.status}: {body}")
    # hyper writes these two by itself.
    return Answer([pair for pair in response.getheaders() if pair[0].lower() not in ("date", "content-length")], body)


def wrk(server: Server, requests: list[Request], mode: str, seconds: int, scratch: Path) -> Load:
    """`mode` is one of load.lua's."""
    listing = scratch / "requests.tsv"
    listing.write_text("".join(f"{request.path}\t{request.body}\n" for request in requests))
    options = ["-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "--timeout=30s", "-s", Path(__file__).with_suffix(".lua")]
    cpu_before = server.cpu_seconds()
    output = run(pinned(LOAD_CORE, ["wrk", *options, f"http://127.0.0.1:{server.port}", "--", listing, mode]))
    cpu = server.cpu_seconds() - cpu_before

    def printed(label: str) -> list[str]:
        return [line.removeprefix(label) for line in output.splitlines() if line.startswith(label)]

    if failures := printed("failure "):
        raise BenchError(f"under load, {requests[0].path} failed: {'; '.join(failures)}")
    answers, size, microseconds = map(int, printed("totals ")[0].split())
    if not answers:
        raise BenchError(f"under load, {requests[0].path} got no answer in {seconds} s")
    elapsed = microseconds / 1e6
    return Load(answers, size / answers, printed("lead "), {"/s": answers / elapsed, "% busy": 100 * cpu / elapsed})


def warm_up(server: Server, requests: list[Request], scratch: Path, seconds: int = 1) -> Load:
    """Reads every answer, and lasts until each request has had one."""
    while (load := wrk(server, requests, "checked", seconds, scratch)).answers < len(requests) + CONNECTIONS:
        seconds *= 2
    return load


def rate(server: Server, requests: list[Request], seconds: int, scratch: Path, warm: int = 1) -> dict[str, float]:
    """The timed run sees only statuses and sizes, so a tool's error shows as a size unlike the warm-up's."""
    checked = warm_up(server, requests, scratch, warm)
    load = wrk(server, requests, "timed", seconds, scratch)
    if not math.isclose(load.mean_bytes, checked.mean_bytes, rel_tol=0.03):
        raise BenchError(f"answers had {checked.mean_bytes:.0f} bytes when read, and {load.mean_bytes:.0f} when timed")
    return {**load.figures, "MiB": server.peak_mib()}
