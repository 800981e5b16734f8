"""Kills and rebuilds lose no acknowledged booking, move, stock figure or login, and book nobody twice.

`SHOPSIGN_TEST_KILLS=200` makes a longer run.
"""

import base64
import hashlib
import itertools
import json
import os
import random
from collections import Counter
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from http.client import HTTPException
from urllib.parse import parse_qs, urlencode, urlsplit

from caller import call_tool, connect, inquiry, load, request, submit
from programs import wait_until

KILLS = int(os.environ.get("SHOPSIGN_TEST_KILLS", "10"))
SKUS = 20 * KILLS
FIRST_START = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=3)
CONTENT = {
    "timezone": "UTC",
    "hours": "24/7",
    "services": [{"name": "Cut", "duration": "60 min"}],
    "booking": {
        "services": ["Cut"],
        "staff": [{"name": "Jo"}, {"name": "Maria"}],
        "interval": "30 min",
        "confirm": "instant",
        "horizon": "365 days",
    },
    "products": [{"name": f"Comb {number}", "sku": f"C{number}", "available": True} for number in range(SKUS)],
}
BACK, VERIFIER = "https://app.example/back", "v" * 43
CHALLENGE = base64.urlsafe_b64encode(hashlib.sha256(VERIFIER.encode()).digest()).rstrip(b"=")


def as_owner(url: str, key: str, tool: str, **arguments: object) -> dict:
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
    status, text = request(url, "/mcp/owner", call, {"Authorization": f"Bearer {key}"})
    assert status == 200, text
    return json.loads(text)["result"]["structuredContent"]


def post_form(url: str, path: str, **fields: object) -> tuple[str, bytes]:
    with closing(connect(url)) as connection:
        connection.request("POST", path, urlencode(fields), {"Content-Type": "application/x-www-form-urlencoded"})
        response = connection.getresponse()
        assert response.status < 400, response.read()
        return response.getheader("Location", ""), response.read()


class Callers:
    """Each method is one errand, and notes what was acknowledged."""

    def __init__(self, deployment):
        self.url = lambda turn: deployment.runtime(turn).url
        self.chance = random.Random(1)
        # A key has room for 50 logins.
        self.keys = [deployment.runtime(0).new_key("ace") for _ in range(KILLS // 5 + 1)]
        self.app = json.loads(request(self.url(0), "/oauth/register", {"redirect_uris": [BACK]})[1])["client_id"]
        self.skus, self.logins = iter(range(SKUS)), itertools.count()
        self.leads, self.starts, self.sold_out, self.tokens = [], {}, [], []
        self.counts = Counter()

    def any_start(self) -> str:
        return (FIRST_START + self.chance.randrange(6 * KILLS) * timedelta(minutes=30)).isoformat()

    def write(self, turn: int) -> None:
        self.leads.append(submit(self.url(turn), inquiry(turn)))

    def book_and_move(self, turn: int) -> None:
        first, second = self.any_start(), self.any_start()
        booking = {"service": "Cut", "start": first, "name": f"Guest {turn}", "phone": f"+1 512 55{turn:05}"}
        booked, text = call_tool(self.url(turn), "request_booking", booking)
        receipt = json.loads(text)
        if not booked:
            assert receipt["error"] == "conflict", text
            self.counts["taken"] += 1
            return
        # A move that gets no answer may have been made or not.
        self.starts[receipt["lead_id"]] = {first, second}
        move = {"booking_token": receipt["booking_token"], "start": second}
        moved, _ = call_tool(self.url(turn + 1), "reschedule_booking", move)
        self.starts[receipt["lead_id"]] = {second if moved else first}
        self.counts["moves"] += moved

    def push_stock(self, turn: int) -> None:
        if (number := next(self.skus, None)) is not None:
            as_owner(self.url(turn), self.keys[0], "update_stock", items=[{"sku": f"C{number}", "quantity": 0}])
            self.sold_out.append(f"C{number}")

    def log_in(self, turn: int) -> None:
        if (number := next(self.logins)) >= 40 * len(self.keys):
            return
        app, key = {"client_id": self.app, "redirect_uri": BACK}, self.keys[number % len(self.keys)]
        proof = {"response_type": "code", "code_challenge": CHALLENGE, "code_challenge_method": "S256"}
        location, _ = post_form(self.url(turn), "/oauth/authorize", key=key, **app, **proof)
        grant = {"grant_type": "authorization_code", "code": parse_qs(urlsplit(location).query)["code"][0]}
        _, tokens = post_form(self.url(turn + 1), "/oauth/token", code_verifier=VERIFIER, **app, **grant)
        self.tokens.append(json.loads(tokens)["access_token"])

    def any_errand(self, turn: int) -> None:
        self.counts["begun"] += 1
        with suppress(ConnectionError, HTTPException):
            self.chance.choice([self.write, self.book_and_move, self.push_stock, self.log_in])(turn)
            self.counts["finished"] += 1


def all_bookings(url: str, key: str) -> dict[str, dict]:
    bookings, cursor = {}, ""
    while cursor is not None:
        page = as_owner(url, key, "list_bookings", limit=100, cursor=cursor)
        bookings |= {booking["lead_id"]: booking for booking in page["bookings"]}
        cursor = page["next_cursor"]
    return bookings


def test_nothing_acknowledged_is_lost_and_nobody_is_booked_twice(deployment, receiver, capsys):
    deployment.build(**CONTENT)
    deployment.start(receiver)
    callers = Callers(deployment)
    receiver.answer = lambda: callers.chance.choices([200, 500, None], weights=[8, 1, 1])[0]
    with load(callers.any_errand, callers=6, pause=0.02):
        for kill in range(KILLS):
            goal = callers.counts["finished"] + callers.chance.randint(10, 30)
            wait_until(lambda goal=goal: callers.counts["finished"] >= goal, "more errands are finished")
            if kill % 5 == 2:
                deployment.build(summary=f"Build {kill}.", **CONTENT)
            deployment.crash_and_restart(kill)
    receiver.answer = lambda: 200

    url, key = callers.url(0), callers.keys[0]
    bookings = all_bookings(url, key)
    assert all(bookings[lead_id]["start"] in starts for lead_id, starts in callers.starts.items())
    in_order = sorted((it["staff"], it["start"], it["end"]) for it in bookings.values())
    assert [pair for pair in itertools.pairwise(in_order) if pair[0][0] == pair[1][0] and pair[1][1] < pair[0][2]] == []
    assert all(as_owner(url, token, "list_drafts")["drafts"] == [] for token in callers.tokens)

    def is_sold_out(sku: str) -> bool:
        return json.loads(call_tool(url, "get_product", {"sku": sku})[1])["available"] is False

    wait_until(lambda: all(map(is_sold_out, callers.sold_out)), "every stock figure shows")
    acknowledged = {*callers.leads, *callers.starts}
    wait_until(lambda: acknowledged <= receiver.delivered().keys(), "every lead arrives", 300)
    figures = callers.counts | Counter(
        leads=len(callers.leads), bookings=len(callers.starts), stock=len(callers.sold_out), logins=len(callers.tokens)
    )
    with capsys.disabled():
        print(f"\n{KILLS} kills, {deployment.size} runtime(s): {dict(figures)}")
    assert figures["begun"] > figures["finished"], "no kill disturbed a caller"
    assert all(figures[name] for name in ("leads", "bookings", "moves", "taken", "stock", "logins"))
