"""Records what a release stores and hands out, for `tests/testsuite/upgrade.rs` to open with later programs.

    python tests/outside/with_postgres.py python tests/upgrade/record.py PROGRAMS tests/upgrade/VERSION

PROGRAMS is the folder with that release's `shopsign` and `shopsign-runtime`. It needs Debian's libfaketime and
postgresql. The output is the project as it stands at the end, and for each database a store and a JSON file.
"""

import argparse
import json
import os
import re
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from inn import record_inn
from receivers import EVERYTHING, Receivers
from release import Json, Release, wait_until

PROJECT = Path(__file__).resolve().parent / "project"
# In the past, so that a program on the real clock never finds a record from its future.
MONDAY = datetime(2026, 3, 2, 15, tzinfo=UTC)
FRIDAY = MONDAY + timedelta(days=4)
GARAGE_ID = "night-and-day"


class Recording:
    """One week at an agency. `notes` names all that callers and owners were given."""

    def __init__(self, programs: Path, folder: Path, store: str) -> None:
        self.project = Path(shutil.copytree(PROJECT, folder / "project"))
        self.receivers = Receivers()
        self.release = Release(programs, self.project, store, self.receivers.variables())
        self.notes: Json = {"leads": {}, "bookings": {}, "keys": {}, "drafts": {}}

    def play(self) -> Json:
        site = self.project / "content/site.yaml"
        with_operator = site.read_text()
        site.write_text(with_operator.partition("notify:")[0])
        self.release.set_clock(MONDAY.timestamp())
        with self.release.serving():
            self.make_keys()
            self.take_leads_that_arrive()
            self.take_bookings_that_arrive()
            self.make_drafts()
            self.ask_questions()
            self.wait_for_attempts("delivered")
            self.receivers.down = EVERYTHING
            self.inquire("failed", "garage")
            self.wait_for_attempts("pending")
        self.release.set_clock(FRIDAY.timestamp())
        site.write_text(with_operator)
        self.cancel_every_copy()
        with self.release.serving():
            self.notes["inn"] = record_inn(self.release, self.book)
            self.take_what_must_wait()
        (self.project / "content/businesses/locksmith.yaml").unlink()
        with self.release.serving():
            posted = self.receivers.posted
            wait_until("an alert waits", lambda: any(body.get("type") == "alert.undelivered" for body in posted))
            self.notes["activity"] = self.as_owner("get_activity")
            for booking in self.notes["bookings"].values():
                booking["state"] = self.release.tool(booking["slug"], "get_booking", booking["token"])
        self.note_what_is_stored()
        return {"recorded_at": self.release.now(), **self.notes}

    def make_keys(self) -> None:
        for name, arguments in [
            ("read_write", [GARAGE_ID, "--label", "Zoë's laptop"]),
            ("read_only", [GARAGE_ID, "--read-only"]),
            ("revoked", [GARAGE_ID]),
            ("bakery", ["bakery"]),
            ("removed_business", ["locksmith"]),
        ]:
            self.notes["keys"][name] = self.release.run("shopsign-runtime", "keys", "create", *arguments)
        self.release.run("shopsign-runtime", "keys", "revoke", self.notes["keys"]["revoked"])

    def take_leads_that_arrive(self) -> None:
        self.inquire("delivered", "garage")
        self.inquire("of_a_branch", "salon-south")
        self.inquire("removed_business_delivered", "locksmith")
        self.inquire("no_destination", "bakery")
        repair = {
            "owner_name": "山田 Zoë",
            "symptoms": 'It says "clunk";\nit\'s worse on C:\\hills.',
            "email": "zoe@customer.example",
            "phone": "+1 512 555 0100",
            "other_contact": "512 555 0101",
            "model_year": 2011,
            "budget": "Not sure yet",
            "needs_tow": True,
            "drop_off": "2026-03-09",
            "vehicle": "suv",
        }
        self.send("with_extra_and_key", "garage", "request_repair", repair | {"gate": {"code": 42}}, key="order-17")
        callback = {"name": "Mia", "phone": "+1 512 555 0102"}
        self.note_lead("by_mcp", callback, self.release.tool("garage", "request_callback", callback))
        quote = {"name": "Finn", "email": "finn@customer.example", "projectDetails": "Two doors to paint"}
        self.note_lead("by_form", quote, self.release.post_form("/garage/api/leads/request_quote", quote))
        self.as_owner("set_lead_status", lead_id=self.inquire("won", "garage"), status="won")
        read = self.inquire("no_destination_contacted", "bakery")
        self.as_owner("set_lead_status", key="bakery", lead_id=read, status="contacted")

    def take_bookings_that_arrive(self) -> None:
        self.as_owner("confirm_booking", lead_id=self.book("confirmed", "2026-03-16T09:00")["lead_id"])
        self.as_owner("decline_booking", lead_id=self.book("declined", "2026-03-16T09:40")["lead_id"])
        self.book("cancelled", "2026-03-16T10:20")
        self.release.tool("garage", "cancel_booking", self.notes["bookings"]["cancelled"]["token"])
        self.book("expired", "2026-03-16T11:00")

    def make_drafts(self) -> None:
        for status, patch in [
            ("applied", {"price_range": "$$$"}),
            ("rejected", {"summary": "We fix bicycles."}),
            ("pending", {"hours_note": "Towing until midnight."}),
        ]:
            draft_id = self.as_owner("draft_change", patch=patch, reason=f"To be {status}")["draft_id"]
            self.notes["drafts"][status] = {"draft_id": draft_id, "patch": patch}
        self.release.run("shopsign", "drafts", "apply", self.notes["drafts"]["applied"]["draft_id"])
        self.release.run("shopsign", "drafts", "reject", self.notes["drafts"]["rejected"]["draft_id"])

    def ask_questions(self) -> None:
        for query in ["oil change", "zeppelin hangar", "zeppelin hangar", "sushi"]:
            self.release.tool("garage", "search_business_info", {"query": query})
        # Reading the figures saves them.
        self.as_owner("get_activity")

    def cancel_every_copy(self) -> None:
        """With both receivers down, `notify` goes from [A, B] to [B] to [A]."""
        file = self.project / "content/businesses/florist.yaml"
        only_a = file.read_text()
        only_b = only_a.replace("FLORIST_URL", "FLORIST_OTHER_URL")
        file.write_text(only_a + "  - webhook: ${FLORIST_OTHER_URL}\n")
        with self.release.serving():
            lead_id = self.inquire("every_copy_cancelled", "florist")
            self.wait_for_attempts("pending")
        for text in (only_b, only_a):
            file.write_text(text)
            before = [delivery["attempts"] for delivery in self.deliveries(lead_id)]
            with self.release.serving():
                wait_until("the edit is acted on", lambda before=before: self.was_tried_since(lead_id, before))

    def was_tried_since(self, lead_id: str, attempts: list[int]) -> bool:
        pairs = zip(self.deliveries(lead_id), attempts, strict=False)
        return all(now["state"] != "pending" or now["attempts"] > before for now, before in pairs)

    def take_what_must_wait(self) -> None:
        self.inquire("waiting", "garage", key="order-18")
        self.inquire("removed_business_waiting", "locksmith")
        self.book("pending", "2026-03-17T09:00")
        self.as_owner("confirm_booking", lead_id=self.book("confirmed_untold", "2026-03-17T09:40")["lead_id"])
        cut = {"service": "Cut"}
        wait_until("the calendar is read", lambda: self.release.tool("salon-north", "check_availability", cut)["known"])
        self.book("instant", "2026-03-17T10:00", "salon-north", "Cut")
        self.wait_for_attempts("pending")
        failed = self.notes["leads"]["failed"]["receipt"]["lead_id"]
        wait_until("it is given up", lambda: {one["state"] for one in self.deliveries(failed)} == {"failed"})

    def note_what_is_stored(self) -> None:
        listed = self.release.leads()
        links = {body["lead_id"]: body["booking"]["owner_url"] for body in self.receivers.posted if "booking" in body}
        for lead in self.notes["leads"].values():
            lead["listed"] = listed[lead["receipt"]["lead_id"]]
        for booking in self.notes["bookings"].values():
            booking["owner_url"] = links[booking["state"]["lead_id"]]

    def inquire(self, name: str, slug: str, key: str | None = None) -> str:
        request = {"name": "Ann Lee", "email": f"{name}@customer.example", "message": f"This lead is {name}."}
        return self.send(name, slug, "submit_inquiry", request, key)["lead_id"]

    def book(self, name: str, start: str, slug: str = "garage", service: str = "Oil change", **more: Any) -> Json:
        request = {"service": service, "start": start, "name": "Bo Park", "email": f"{name}@customer.example"}
        receipt = self.send(f"booking_{name}", slug, "request_booking", request | more, key=f"booking-{name}")
        self.notes["bookings"][name] = {"slug": slug, "token": {"booking_token": receipt["booking_token"]}}
        return receipt

    def send(self, name: str, slug: str, action: str, request: Json, key: str | None) -> Json:
        path = f"/{slug}/api/leads/{action}"
        receipt = self.release.post(path, request, {"Idempotency-Key": key} if key else {})
        self.note_lead(name, request, receipt, path=path, idempotency_key=key)
        return receipt

    def note_lead(self, name: str, request: Json, receipt: Json, **more: str | None) -> None:
        self.notes["leads"][name] = {**more, "request": request, "receipt": receipt}

    def as_owner(self, tool: str, key: str = "read_write", **arguments: Any) -> Json:
        return self.release.tool("owner", tool, arguments, self.notes["keys"][key])

    def deliveries(self, lead_id: str) -> list[Json]:
        return self.release.leads()[lead_id]["deliveries"]

    def wait_for_attempts(self, may_be: str) -> None:
        """Until nothing is pending, or if it may be, until all that is pending has been refused once."""

        def is_settled(deliveries: list[Json]) -> bool:
            # A booking's later messages wait behind the one that was refused.
            pending = [one for one in deliveries if one["state"] == "pending"]
            refusing = {one["destination"] for one in pending if one["last_error"] and may_be == "pending"}
            return all(one["destination"] in refusing for one in pending)

        def all_are_settled() -> bool:
            return all(is_settled(lead["deliveries"]) for lead in self.release.leads().values())

        wait_until("every message was tried", all_are_settled)


def schema_keys(schema: object) -> set[str]:
    if isinstance(schema, list):
        return set().union(*map(schema_keys, schema))
    if isinstance(schema, dict):
        return set(schema.get("properties", {})) | schema_keys(list(schema.values()))
    return set()


def check_that_every_key_is_used(programs: Path, scratch: Path) -> None:
    subprocess.run([programs / "shopsign", "init", scratch], check=True, capture_output=True)
    for schema, files in [("site", "content/site.yaml"), ("business", "content/businesses/**/*.yaml")]:
        known = schema_keys(json.loads((scratch / f"content/{schema}.schema.json").read_text()))
        used = {key for file in PROJECT.glob(files) for key in re.findall(r"(\w+):", file.read_text())}
        assert known <= used, f"add these to {PROJECT}: {sorted(known - used)}"


def plain_dump(url: str) -> str:
    """SQL that any client can run: no psql commands, and no settings that would outlast it on a pooled connection."""
    command = ["pg_dump", "--inserts", "--no-owner", "--no-privileges", url]
    lines = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines(keepends=True)
    dropped = ("\\", "--", "\n", "SET ", "SELECT pg_catalog.set_config")
    return "".join(line for line in lines if not line.startswith(dropped))


def record(programs: Path, output: Path, server: str, scratch: Path) -> None:
    check_that_every_key_is_used(programs, scratch / "starter")
    subprocess.run(["psql", "--no-psqlrc", "--quiet", "--command", "CREATE DATABASE recording", server], check=True)
    stores = {"sqlite": str(scratch / "shopsign.db"), "postgres": server.rpartition("/")[0] + "/recording"}
    notes = {name: Recording(programs, scratch / name, store).play() for name, store in stores.items()}
    shutil.copytree(scratch / "sqlite/project", output / "project", ignore=shutil.ignore_patterns("site"))
    for name, noted in notes.items():
        (output / f"{name}.json").write_text(json.dumps(noted, indent=1, ensure_ascii=False) + "\n")
    with closing(sqlite3.connect(stores["sqlite"])) as live, closing(sqlite3.connect(output / "sqlite.db")) as copy:
        live.backup(copy)
    (output / "postgres.sql").write_text(plain_dump(stores["postgres"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("programs", type=Path)
    parser.add_argument("output", type=Path)
    options = parser.parse_args()
    server = os.environ.get("SHOPSIGN_TEST_POSTGRES") or parser.error("run this through with_postgres.py")
    if options.output.exists():
        parser.error(f"{options.output} exists, and a release's recording never changes")
    with tempfile.TemporaryDirectory() as scratch:
        record(options.programs.resolve(), options.output, server, Path(scratch))


if __name__ == "__main__":
    main()
