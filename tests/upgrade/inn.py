"""The part of a recording that is about a brand's branch: its diary, stock, draft, import and logins."""

import base64
import hashlib
from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qs, urlsplit

from release import Json, Release

BRANCH = "inn-lake"
BACK = "https://app.example/back"
VERIFIER = "v" * 43


def record_inn(release: Release, book: Callable[..., Json]) -> Json:
    """`book` makes a booking under a name, and gives its receipt."""
    head_office = release.run("shopsign-runtime", "keys", "create", "inn", "--with-branches")
    till = release.run("shopsign-runtime", "keys", "create", BRANCH, "--stock-only")

    def for_branch(tool: str, **arguments: Any) -> Json:
        return release.tool("owner", tool, {"location": BRANCH, **arguments}, head_office)

    massage = book("moved_in_spanish", "2026-03-18T10:00", BRANCH, "Masaje", staff="Maria")
    move = {"booking_token": massage["booking_token"], "start": "2026-03-18T14:00"}
    release.tool(BRANCH, "reschedule_booking", move)
    book("at_a_table", "2026-03-18T19:00", BRANCH, "Dinner", party_size=3)
    book("in_a_class", "2026-03-18T09:00", BRANCH, "Yoga", party_size=2)
    for_branch("block_time", staff="Jo", reason="Dentist", **{"from": "2026-03-18T13:00", "to": "2026-03-18T16:00"})
    release.tool("owner", "update_stock", {"items": [{"sku": "ROBE", "quantity": 0}]}, till)
    draft = for_branch("draft_item", list="faqs", item={"question": "Dogs?", "answer": "Yes."}, reason="Often asked")
    release.run("shopsign", "import", "locations.csv", "--into", "inn")
    return {
        "keys": {"head_office": head_office, "till": till},
        "login": log_in(release, head_office),
        "diary": for_branch("list_bookings"),
        "robe": release.tool(BRANCH, "get_product", {"sku": "ROBE"}),
        "draft_id": draft["draft_id"],
    }


def log_in(release: Release, key: str) -> Json:
    registered = release.post("/oauth/register", {"client_name": "Desk", "redirect_uris": [BACK]})
    app = {"client_id": registered["client_id"], "redirect_uri": BACK}
    challenge = base64.urlsafe_b64encode(hashlib.sha256(VERIFIER.encode()).digest()).decode().rstrip("=")
    consent = {"key": key, "response_type": "code", "code_challenge": challenge, "code_challenge_method": "S256"}
    [code] = parse_qs(urlsplit(release.redirect_of_form("/oauth/authorize", app | consent)).query)["code"]
    grant = {"grant_type": "authorization_code", "code": code, "code_verifier": VERIFIER}
    return app | release.post_form("/oauth/token", app | grant)
