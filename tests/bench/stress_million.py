"""Listing, reporting and delivering, with a million leads in the store."""

import os
import sqlite3
import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from threading import Event

import content
from processes import ENVIRONMENT, MIB, BenchError, Server
from stress_client import Client
from stress_fill import fill
from stress_rig import BUSINESSES, SLUG, Rig, spread

MOST_MIB = 64
MOST_START_SECONDS, MOST_OWNER_SECONDS, MOST_LEAD_SECONDS = 2, 5, 1
OWNER_CALLS = [
    ("list_leads", {}),
    # No lead matches these, so each is the longest search of its kind.
    ("list_leads", {"status": "won"}),
    ("list_leads", {"delivery": "failed"}),
    ("list_leads", {"until": "2001-01-01"}),
    ("get_activity", {}),
    ("get_activity", {"days": 400}),
]


def count(rig: Rig, rows: str) -> int:
    with closing(sqlite3.connect(rig.store)) as store:
        return store.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]


def seed(rig: Rig) -> str:
    """Stores real leads, nine in ten for one business, and gives another business that has some."""
    other = next(content.slug(n) for n in range(BUSINESSES) if "submit_inquiry" in content.business(n))
    with rig.runtime() as server, Client(server) as client:
        for slug in [SLUG] * 9 + [other]:
            client.lead(slug)
        deadline = time.perf_counter() + 60
        while count(rig, "deliveries WHERE state = 'delivered'") < 10:
            if time.perf_counter() > deadline:
                raise BenchError("the first leads were not delivered")
            time.sleep(0.05)
    return other


def command(rig: Rig, words: str, marker: bytes = b"", expected: int = 0) -> None:
    """The output is counted as it comes, since it may be a gigabyte. `marker` is in it once for each lead."""
    peak, start, size, found, tail = rig.root / "peak", time.perf_counter(), 0, 0, b""
    timed = ["time", "--format=%M", f"--output={peak}", *rig.command(*words.split())]
    with subprocess.Popen(timed, env=ENVIRONMENT, stdout=subprocess.PIPE) as process:
        while block := process.stdout.read(MIB):
            size += len(block)
            if marker:
                found += (tail + block).count(marker)
                tail = block[1 - len(marker) :]
    seconds, mib = time.perf_counter() - start, int(peak.read_text().split()[-1]) / 1024
    listed = f", {found:,} of {expected:,} leads" if marker else ""
    good = process.returncode == 0 and mib < MOST_MIB and found == expected
    rig.check(good, f"{words}: {seconds:.2f} s, {mib:.0f} MiB, {size / MIB:,.1f} MiB printed{listed}")


def commands(rig: Rig, other: str) -> None:
    message, others = b"My reference is", count(rig, f"leads WHERE business = '{other}'")
    command(rig, "leads list --format json", message, rig.leads)
    command(rig, "leads list --format csv", message, rig.leads)
    command(rig, "leads list", b" submit_inquiry ", rig.leads)
    command(rig, f"leads list --format csv --business {other}", message, others)
    command(rig, "leads list --format csv --since 1d")
    command(rig, "leads list --format csv --delivery failed", message, 0)
    command(rig, f"leads list --format csv --delivery delivered --business {other}", message, others)
    command(rig, "report")


def new_leads(rig: Rig, server: Server, when: str) -> None:
    sent, stored = {}, []
    with Client(server) as client:
        for _ in range(30):
            start = time.perf_counter()
            sent[client.lead()] = start
            stored.append(time.perf_counter() - start)
            time.sleep(0.1)
    if missing := rig.webhook.missing(sent):
        raise BenchError(f"{len(missing)} new leads {when} were not delivered")
    delivered = [rig.webhook.arrivals["lead.created"][lead] - start for lead, start in sent.items()]
    rig.check(max(stored) < MOST_LEAD_SECONDS, f"a new lead {when}, stored: {spread(stored)}")
    rig.check(max(delivered) < MOST_LEAD_SECONDS, f"a new lead {when}, delivered: {spread(delivered)}")


@contextmanager
def meanwhile(work: Callable[[], object]) -> Iterator[None]:
    done = Event()

    def again_and_again() -> None:
        while not done.is_set():
            work()

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(again_and_again)
        try:
            yield
        finally:
            done.set()
        running.result()


def million(rig: Rig) -> None:
    other, key = seed(rig), rig.owner_key()
    fill(rig.store, rig.leads)
    os.sync()  # So that no new lead waits for the copies to reach the disk.
    sizes = f"{count(rig, 'leads'):,} leads and {count(rig, 'deliveries'):,} deliveries"
    rig.note(f"{sizes}, in {rig.store.stat().st_size / MIB:,.0f} MiB")
    commands(rig, other)
    with rig.runtime() as server:

        def owner(tool: str, **arguments: object) -> float:
            start = time.perf_counter()
            with Client(server, key) as client:
                client.tool("owner", tool, **arguments)
            return time.perf_counter() - start

        with Client(server) as client:
            client.send("/healthz")
        seconds = time.perf_counter() - server.started_at
        rig.check(seconds < MOST_START_SECONDS, f"start: {seconds:.2f} s, {server.peak_mib():.0f} MiB")
        for tool, arguments in OWNER_CALLS:
            seconds = owner(tool, **arguments)
            rig.check(seconds < MOST_OWNER_SECONDS, f"the owner's {tool} {arguments}: {1000 * seconds:,.0f} ms")
        new_leads(rig, server, "alone")
        listing = rig.command("leads", "list", "--format", "json")
        with meanwhile(partial(subprocess.run, listing, env=ENVIRONMENT, stdout=subprocess.DEVNULL, check=True)):
            new_leads(rig, server, "beside a full listing")
        with meanwhile(partial(owner, "list_leads", delivery="failed")):
            new_leads(rig, server, "beside the owner's longest search")
        rig.check(server.peak_mib() < MOST_MIB, f"the runtime's peak memory: {server.peak_mib():.0f} MiB")
