"""Requests past the limits are refused at once, and cost no memory."""

import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from http.client import HTTPException, HTTPResponse
from itertools import repeat
from select import select

from load import tool_call
from processes import MIB, Server
from stress_client import Client
from stress_rig import SLUG, Rig, rss_mib, spread

BODY_BYTES, HEADER_BYTES, BATCH_CALLS = 64 * 1024, 32 * 1024, 50
TIMES, AT_ONCE = 200, 8
MOST_SECONDS, MOST_GROWTH_MIB = 2, 16
FLOOD_BYTES = 256 * MIB
SPACES = b" " * 0x4000


@dataclass(frozen=True)
class Case:
    opening: str
    statuses: set[int]
    # Sent over and over, until an answer comes.
    flood: bytes = b""
    says: bytes = b""


def cases() -> dict[str, Case]:
    def post(path: str, framing: str) -> str:
        return f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n{framing}\r\n\r\n"

    def whole(path: str, body: str) -> str:
        return post(path, f"Content-Length: {len(body)}") + body

    mcp, call = f"/mcp/{SLUG}", tool_call(SLUG, "get_business_profile").body
    get, chunked = f"GET /{SLUG}/llms.txt HTTP/1.1\r\nHost: localhost\r\n", "Transfer-Encoding: chunked"
    made = {}
    for name, path in {"MCP": mcp, "lead": f"/{SLUG}/api/leads/submit"}.items():
        made |= {
            f"{name} body, a byte over": Case(whole(path, call.ljust(BODY_BYTES + 1)), {413}),
            f"{name} body of a terabyte": Case(post(path, f"Content-Length: {1 << 40}"), {413}, SPACES),
            f"{name} chunks without end": Case(post(path, chunked), {413}, b"4000\r\n" + SPACES + b"\r\n"),
        }
    return made | {
        "a body at the limit, which passes": Case(whole(mcp, call.ljust(BODY_BYTES)), {200}, says=b'"result"'),
        "one chunk of a terabyte": Case(post(mcp, chunked) + f"{1 << 40:x}\r\n", {413}, SPACES),
        "a chunk whose size is no number": Case(post(mcp, chunked) + "zz\r\n", {400}),
        "a chunk extension without end": Case(post(mcp, chunked) + "1;", {400, 413}, b"a" * 0x4000),
        "trailers without end": Case(post(mcp, chunked) + "0\r\nX-Big: ", {400, 413, 431}, b"a" * 0x4000),
        "headers just over": Case(f"{get}X-Big: {'a' * HEADER_BYTES}\r\n\r\n", {431}),
        "a header without end": Case(f"{get}X-Big: ", {431}, b"a" * 0x4000),
        "headers without end": Case(get, {431}, b"X-More: a\r\n" * 1000),
        "a path without end": Case("GET /", {414, 431}, b"a" * 0x4000),
        "a batch, one call over": Case(
            whole(mcp, f"[{','.join([call] * (BATCH_CALLS + 1))}]"), {200, 400}, says=b"-32600"
        ),
        "a batch of 20,000": Case(whole(mcp, json.dumps([0] * 20_000)), {200, 400}, says=b"-32600"),
        "arrays 30,000 deep": Case(whole(mcp, "[" * 30_000 + "]" * 30_000), {200, 400}, says=b'"error"'),
    }


def attempt(server: Server, case: Case) -> tuple[str, float]:
    """Gives what was wrong with the answer, if anything, and its time."""
    start = time.perf_counter()
    with socket.create_connection(("127.0.0.1", server.port), timeout=15) as connection:
        with suppress(ConnectionError):
            connection.sendall(case.opening.encode())
            for _ in range(FLOOD_BYTES // len(case.flood) if case.flood else 0):
                if select([connection], [connection], [], 15)[0]:
                    break
                connection.sendall(case.flood)
        try:
            with HTTPResponse(connection) as response:
                response.begin()
                body = response.read()
            good = response.status in case.statuses and case.says in body and len(body) < BODY_BYTES
            wrong = "" if good else f"{response.status} with {len(body)} bytes: {body[:120]!r}"
        except (OSError, HTTPException) as error:
            wrong = repr(error)
    return wrong, time.perf_counter() - start


def oversize(rig: Rig) -> None:
    with rig.runtime() as server, ThreadPoolExecutor(AT_ONCE) as pool:
        with Client(server) as client:
            client.lead()
        before = rss_mib(server)
        for name, case in cases().items():
            outcomes, times = zip(*pool.map(attempt, repeat(server, TIMES), repeat(case)), strict=True)
            wrong = [outcome for outcome in outcomes if outcome]
            detail = f"; {len(wrong)} of {TIMES} got {wrong[0]}" if wrong else ""
            rig.check(not wrong and max(times) < MOST_SECONDS, f"{name}: {spread(list(times))}{detail}")
        with Client(server) as client:
            client.lead()
        peak = server.peak_mib()
        rig.check(peak - before < MOST_GROWTH_MIB, f"memory: {before:.0f} MiB before, {peak:.0f} at the peak")
