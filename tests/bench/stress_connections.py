"""Thousands of idle and slow connections, while ordinary calls go on."""

import asyncio
import socket
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

import content
from load import tool_call
from processes import Server
from stress_client import Client
from stress_rig import SLUG, Rig, rss_mib, spread

EACH = 1000
# The stated time for headers, for a body and for idling.
LIMIT, GRACE = 10, 3
MOST_LATENCY, MOST_KIB_EACH = 1, 64
DEAF, DEAF_SECONDS = 10, 35

GET = f"GET /{SLUG}/llms.txt HTTP/1.1\r\nHost: localhost\r\n"
POST = "POST {} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
MCP, LEAD = POST.format(f"/mcp/{SLUG}"), POST.format(f"/{SLUG}/api/leads/submit")


@dataclass(frozen=True)
class Kind:
    opening: str
    # Sent once a second.
    drip: str = ""
    answer: str = ""


KINDS = {
    "silent": Kind(""),
    "idle after an answer": Kind(f"{GET}\r\n", answer="HTTP/1.1 200"),
    "trickling headers": Kind(f"{GET}X-Slow: ", "a"),
    "trickling a body": Kind(f"{LEAD}Content-Length: 5000\r\n\r\n", " ", "HTTP/1.1 408"),
    "trickling chunks": Kind(f"{MCP}Transfer-Encoding: chunked\r\n\r\n", "1\r\n \r\n", "HTTP/1.1 408"),
    "stalled in a big body": Kind(f"{MCP}Content-Length: 65000\r\n\r\n{' ' * 60_000}", answer="HTTP/1.1 408"),
}


async def hold(server: Server, kind: Kind, dialling: asyncio.Semaphore) -> tuple[float, bytes]:
    """Gives how long the connection lasted, and what came over it."""
    async with dialling:
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    start, received = time.perf_counter(), b""
    writer.write(kind.opening.encode())
    with suppress(ConnectionError):
        while (age := time.perf_counter() - start) < LIMIT + 2 * GRACE:
            try:
                if not (data := await asyncio.wait_for(reader.read(65536), 1)):
                    break
                received += data
            except TimeoutError:
                # A drip that crosses the answer would reset the connection, and lose that answer.
                if not LIMIT - 2 < age < LIMIT + 1:
                    writer.write(kind.drip.encode())
    writer.close()
    return time.perf_counter() - start, received


def ordinary_calls(server: Server, seconds: float) -> list[float]:
    """Each is on a new connection, so that accepting is tried too."""
    calls = [Client.lead, lambda c: c.send(f"/{SLUG}/llms.txt"), lambda c: c.tool(SLUG, "get_business_profile")]
    times, deadline = [], time.perf_counter() + seconds
    while (start := time.perf_counter()) < deadline:
        with Client(server) as client:
            calls[len(times) % len(calls)](client)
        times.append(time.perf_counter() - start)
        time.sleep(0.02)
    return times


async def crowd(rig: Rig, server: Server) -> None:
    rig.note(f"ordinary calls alone: {spread(ordinary_calls(server, 1))}")
    before, dialling, total = rss_mib(server), asyncio.Semaphore(64), EACH * len(KINDS)
    held = {name: asyncio.gather(*(hold(server, kind, dialling) for _ in range(EACH))) for name, kind in KINDS.items()}
    times = await asyncio.to_thread(ordinary_calls, server, LIMIT + GRACE)
    for name, group in held.items():
        lives, answers = zip(*await group, strict=True)
        wrong = sum(not answer.startswith(KINDS[name].answer.encode()) for answer in answers)
        good = not wrong and min(lives) > LIMIT - GRACE and max(lives) < LIMIT + GRACE
        rig.check(good, f"{EACH:,} {name}: closed after {min(lives):.1f} to {max(lives):.1f} s, {wrong} wrong answers")
    rig.check(max(times) < MOST_LATENCY, f"{len(times)} ordinary calls beside them: {spread(times)}")
    each = 1024 * (server.peak_mib() - before) / total
    memory = f"{before:.0f} MiB before, {server.peak_mib():.0f} at the peak, {rss_mib(server):.0f} after"
    rig.check(each < MOST_KIB_EACH, f"memory: {memory}; {each:.0f} KiB a connection")


def deaf_connection(server: Server) -> socket.socket:
    """Asks for more than the kernel's buffers hold, and reads none of it."""
    call = tool_call(content.slug(0), "get_business_profile")
    batch = f"[{','.join([call.body] * 50)}]"
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=1)
    with suppress(TimeoutError):
        connection.sendall(f"{POST.format(call.path)}Content-Length: {len(batch)}\r\n\r\n{batch}".encode() * 40)
    return connection


def still_held(server: Server, connections: list[socket.socket]) -> int:
    """Asks the kernel, since a close would wait behind the unread answers. A closed socket has no inode."""
    ours = {(f"{server.port:04X}", f"{connection.getsockname()[1]:04X}") for connection in connections}
    rows = (line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:])
    return sum((row[1][-4:], row[2][-4:]) in ours and row[9] != "0" for row in rows)


def never_reading(rig: Rig, server: Server) -> None:
    with ExitStack() as stack:
        deaf = [stack.enter_context(deaf_connection(server)) for _ in range(DEAF)]
        start = time.perf_counter()
        while (left := still_held(server, deaf)) and time.perf_counter() < start + DEAF_SECONDS:
            time.sleep(0.5)
        rig.check(not left, f"{DEAF} that never read: {left} still open after {time.perf_counter() - start:.0f} s")


def connections(rig: Rig) -> None:
    with rig.runtime() as server:
        asyncio.run(crowd(rig, server))
        never_reading(rig, server)
