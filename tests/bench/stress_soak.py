"""Minutes of mixed load: memory stays flat, no call fails, and no lead is lost."""

import random
import sqlite3
import statistics
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from threading import Event

import content
from processes import BenchError, Server
from stress_client import Client, inquiry
from stress_rig import BUSINESSES, SERVICE, SLUG, Rig, rss_mib, spread

CALLERS, STEPS_A_SECOND, STEPS_A_CONNECTION = 4, 200, 50
REBUILDS = 12
# Between the middle third of the run and the last. The first is the warm-up.
MOST_GROWTH_MIB = 2
FILES = ["", "llms.txt", "profile.md", "profile.json", "openapi.json"]


@dataclass
class Caller:
    dice: random.Random
    leads: list[str] = field(default_factory=list)
    cancelled: list[str] = field(default_factory=list)
    times: list[float] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def any_slug(self) -> str:
        return content.slug(self.dice.randrange(BUSINESSES))

    def file(self, client: Client) -> None:
        encoding = self.dice.choice(["gzip", "identity"])
        client.send(f"/{self.any_slug()}/{self.dice.choice(FILES)}", **{"Accept-Encoding": encoding})

    def read(self, client: Client) -> None:
        client.tool(self.any_slug(), self.dice.choice(["get_business_profile", "check_hours"]))

    def search(self, client: Client) -> None:
        client.tool(self.any_slug(), "search_business_info", query=self.dice.choice(content.QUERIES))

    def unanswerable(self, client: Client) -> None:
        query = " ".join("".join(self.dice.choices("bcdfghjklmnpqrstvwxz", k=9)) for _ in range(3))
        client.tool(self.any_slug(), "search_business_info", query=query)

    def lead(self, client: Client) -> None:
        by_rest = self.dice.random() < 0.5
        self.leads.append(client.lead() if by_rest else client.tool(SLUG, "submit_inquiry", **inquiry())["lead_id"])

    def booking(self, client: Client) -> None:
        # Not the first slots, whose notice may run out meanwhile. Each has room for every caller.
        slot = self.dice.choice(client.tool(SLUG, "check_availability", service=SERVICE)["slots"][2:])
        customer = {"name": "Ann Lee", "email": f"{uuid.uuid4().hex}@customer.example"}
        receipt = client.tool(SLUG, "request_booking", service=SERVICE, start=slot["start"], **customer)
        self.leads.append(receipt["lead_id"])
        client.tool(SLUG, "cancel_booking", booking_token=receipt["booking_token"])
        self.cancelled.append(receipt["lead_id"])

    def owner(self, client: Client) -> None:
        client.tool("owner", self.dice.choice(["list_leads", "get_activity"]))
        if self.leads:
            client.tool("owner", "set_lead_status", lead_id=self.dice.choice(self.leads), status="contacted")

    def run(self, server: Server, key: str, done: Event) -> None:
        """Keeps to a pace, so that a faster runtime is not given more work."""
        mix: dict[Callable[[Client], None], float] = {
            self.file: 35, self.read: 25, self.search: 18, self.unanswerable: 10,
            self.lead: 10, self.booking: 1, self.owner: 1,
        }  # fmt: skip
        while not done.is_set():
            with Client(server, key) as client:
                for step in self.dice.choices(list(mix), list(mix.values()), k=STEPS_A_CONNECTION):
                    start = time.perf_counter()
                    try:
                        step(client)
                    except BenchError as error:
                        self.failures.append(str(error))
                    self.times.append(time.perf_counter() - start)
                    if done.wait(CALLERS / STEPS_A_SECOND - self.times[-1]):
                        break


def rebuild_and_sample(rig: Rig, server: Server) -> list[float]:
    samples, start = [], time.perf_counter()
    for number in range(1, REBUILDS + 1):
        rig.build(f"Edition {number}.")
        end, served = start + 60 * rig.minutes * number / REBUILDS, False
        patience = time.perf_counter() + 30
        while not served or time.perf_counter() < end:
            time.sleep(0.25)
            samples.append(rss_mib(server))
            with Client(server) as client:
                served = f"Edition {number}.".encode() in client.send(f"/{SLUG}/profile.md")
            if not served and time.perf_counter() > patience:
                raise BenchError(f"rebuild {number} is not served")
    return samples


def soak(rig: Rig) -> None:
    callers, done = [Caller(random.Random(number)) for number in range(CALLERS)], Event()
    with rig.runtime() as server, ThreadPoolExecutor(CALLERS) as pool:
        key, start, own_cpu = rig.owner_key(), time.perf_counter(), time.process_time()
        running = [pool.submit(caller.run, server, key, done) for caller in callers]
        try:
            samples = rebuild_and_sample(rig, server)
        finally:
            done.set()
        for caller in running:
            caller.result()
        seconds = time.perf_counter() - start
        ours, theirs = (time.process_time() - own_cpu) / seconds, server.cpu_seconds() / seconds
        rig.note(
            f"{seconds:.0f} s and {REBUILDS} rebuilds; the runtime took {theirs:.0%} of a core, the load {ours:.0%}"
        )
        leads, cancelled, times, failures = (
            [item for caller in callers for item in getattr(caller, name)]
            for name in ("leads", "cancelled", "times", "failures")
        )
        rig.check(not failures, f"{len(times):,} steps, {len(failures)} failed {failures[:1] or ''}".strip())
        rig.note(spread(times))
        for event, ids in {"lead.created": leads, "booking.cancelled": cancelled}.items():
            missing = rig.webhook.missing(ids, event)
            rig.check(bool(ids) and not missing, f"{event}: {len(ids) - len(missing):,} of {len(ids):,} delivered")
    # The runtime was killed, so it had no chance to write anything late.
    with closing(sqlite3.connect(rig.store)) as store:
        stored = [lead_id for (lead_id,) in store.execute("SELECT lead_id FROM leads")]
    rig.check(sorted(stored) == sorted(leads), f"{len(stored):,} leads stored, for {len(leads):,} receipts")
    rig.note("MiB over the run: " + " ".join(f"{mib:.1f}" for mib in samples[:: max(1, len(samples) // 15)]))
    third = len(samples) // 3
    first, middle, last = (statistics.median(samples[n * third : (n + 1) * third]) for n in range(3))
    memory = f"{first:.1f}, {middle:.1f} and {last:.1f} MiB by thirds, {max(samples):.1f} at most"
    rig.check(last - middle < MOST_GROWTH_MIB, f"memory: {memory}")
