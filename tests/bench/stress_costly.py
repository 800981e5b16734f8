"""The costliest request for each tool, in full batches on 8 connections to a site of 10,000 businesses."""

import http.client
import itertools
import json
import os
import random
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer

import catalogue
import content
import stress_costly_calls as calls
from processes import BenchError, Server
from stress_bystander import HEADERS, PROCESSES, Message, cost_of, encoded
from stress_client import Client
from stress_costly_calls import Case
from stress_rig import Rig, rss_mib

BUSINESSES, CONNECTIONS, SECONDS = 10_000, 8, 2
BATCH_CALLS, BODY_BYTES = 50, 64 * 1024
# The site alone takes 1.3 GiB.
MEMORY_CAP_MIB = 4096


class Feed(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_response(200)
        self.end_headers()
        self.wfile.write(calls.CALENDAR.encode())

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def calendar_feed() -> Iterator[str]:
    with HTTPServer(("127.0.0.1", 0), Feed) as feed:
        threading.Thread(target=feed.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{feed.server_port}/busy.ics"
        finally:
            feed.shutdown()


def build_large_site(rig: Rig) -> None:
    """With no destination, so that no case runs beside the deliveries of the one before."""
    shutil.rmtree(rig.root / "content")
    content.write(rig.root, BUSINESSES, notify=False)
    dice, folder = random.Random(0), rig.root / "content/businesses"
    for number in range(BUSINESSES):
        path = folder / f"{content.slug(number)}.yaml"
        geo = f"geo: {{ lat: {dice.uniform(26, 48):.4f}, lon: {dice.uniform(-122, -72):.4f} }}\n"
        brand = f"branch_of: {calls.SHOP}\n" if number < calls.BRANCHES else ""
        path.write_text(calls.always_closed(path.read_text()) + geo + brand)
    (folder / f"{calls.SHOP}.yaml").write_text(calls.SHOP_CONTENT)
    catalogue.write_export(folder / "products.csv", calls.PRODUCTS)
    rig.build()
    os.sync()  # So that no lead waits behind the site's files.


def connect(server: Server) -> closing[http.client.HTTPConnection]:
    return closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=120))


def post(connection: http.client.HTTPConnection, path: str, key: str, body: bytes) -> bytes:
    connection.request("POST", path, body, {**HEADERS, "Authorization": f"Bearer {key}"})
    response = connection.getresponse()
    if response.status != 200:
        raise BenchError(f"{path} got {response.status}: {response.read()[:300]!r}")
    return response.read()


def full_batch(case: Case, numbers: Iterator[int]) -> bytes:
    """Of 50 calls, or as many as fit in a body."""
    first = encoded(case.message(next(numbers)))
    count = min(BATCH_CALLS, BODY_BYTES // (len(first) + 16))
    rest = (encoded(case.message(next(numbers))) for _ in range(count - 1))
    return b"[" + b",".join([first, *rest]) + b"]"


def send_batches(server: Server, key: str, case: Case, batches: list[int]) -> None:
    numbers, batch_numbers = itertools.count(1), itertools.count()

    def on_one_connection() -> None:
        with connect(server) as connection:
            body = full_batch(case, numbers)
            while True:
                post(connection, case.path(next(batch_numbers)), key, body)
                batches[0] += 1
                body = full_batch(case, numbers) if case.varies else body

    threads = [threading.Thread(target=on_one_connection, daemon=True) for _ in range(CONNECTIONS)]
    for thread in threads:
        thread.start()
    while all(thread.is_alive() for thread in threads):
        time.sleep(0.1)


def time_alone(server: Server, key: str, case: Case) -> float:
    """In milliseconds. It also makes sure that the call does its work, and is not refused at the door."""
    with connect(server) as connection:
        start = time.perf_counter()
        answer = post(connection, case.path(0), key, encoded(case.message(0)))
        elapsed = time.perf_counter() - start
    if case.expected.encode() not in answer:
        raise BenchError(f"{case.name} got no {case.expected}: {answer[:400]!r}")
    return 1000 * elapsed


def fill_store(server: Server, key: str) -> calls.Stored:
    def results(path: str, messages: list[Message], at_once: int) -> Iterator[Message]:
        with connect(server) as connection:
            for start in range(0, len(messages), at_once):
                for answer in json.loads(post(connection, path, key, encoded(messages[start : start + at_once]))):
                    if "structuredContent" not in answer.get("result", {}):
                        raise BenchError(f"the store was not filled: {str(answer)[:400]}")
                    yield answer["result"]["structuredContent"]

    with Client(server) as client:
        while not client.tool(calls.SHOP, "check_availability", service=calls.SERVICE)["known"]:
            time.sleep(0.1)
    shop = f"/mcp/{calls.SHOP}"
    bookings = list(results(shop, [calls.booking(number) for number in range(calls.BOOKINGS)], BATCH_CALLS))
    leads = list(results(shop, [calls.largest_inquiry(-number) for number in range(1, 101)], 1))
    drafts = list(results("/mcp/owner", [calls.largest_draft(number) for number in range(50)], 1))
    return calls.Stored(bookings, leads[0]["lead_id"], drafts[0]["draft_id"])


def costly(rig: Rig) -> None:
    build_large_site(rig)
    rig.memory_cap_mib = MEMORY_CAP_MIB
    with calendar_feed() as address:
        (secrets := rig.root / "secrets.env").write_text(f"FEED={address}\n")
        with rig.runtime("--env-file", secrets) as server:
            key = rig.owner_key(calls.SHOP, "--with-branches")
            stored = fill_store(server, key)
            at_start = rss_mib(server)
            cost_of(server, partial(time.sleep, 10 * SECONDS), SECONDS).judge(rig, "no load")
            for case in calls.cases(stored, BUSINESSES):
                batches = PROCESSES.RawArray("q", 1)
                cost = cost_of(server, partial(send_batches, server, key, case, batches), SECONDS)
                alone = time_alone(server, key, case)
                cost.judge(rig, f"{case.name} ({batches[0]:,} batches; one call takes {alone:.1f} ms)")
            rig.note(f"memory: {at_start:,.0f} MiB before all of them, and {rss_mib(server):,.0f} after")
            rig.note(f"load average: {os.getloadavg()[0]:.1f} on {len(os.sched_getaffinity(0))} cores")
