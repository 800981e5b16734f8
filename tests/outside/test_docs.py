"""Every example in the README and the manual works as it is written, or is named here as one that cannot be run."""

import json
import re
import threading
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import yaml

from caller import request
from manual import PAGES, examples, in_language
from programs import Project, program, run, wait_until
from reader import PLUMBER, Reader
from smtp_server import smtp_server
from webhook_receiver import SECRET

# They need root, a container engine or somebody's account, or they compile and measure. test_backup.py has `pg_dump`.
NOT_RUN = r"(^|&& )(cargo|claude|docker|mcp-publisher|netlify|pg_dump|(python3 )?tests/bench/\S+)\s"
# test_deploy_server.py follows that page.
FOLLOWED = [page for page in PAGES if in_language("sh", page) and page != "docs/deploy/server.md"]

# What the examples of content take for granted.
AROUND = {
    "name": "Ace",
    "timezone": "America/Chicago",
    "address": {"country": "US"},
    "currency": "USD",
    "hours": "Mo-Su 07:00-22:00",
    "services": [
        {"name": name, "description": "Done well.", "duration": "1 hour"}
        for name in ("Haircut", "Colour", "Dinner", "Morning flow", "Drain cleaning", "Leak detection")
    ],
    "summary": "We do it all.",
    "products": [{"name": "Plunger", "price": 9}],
    "faqs": [{"question": "Do you charge for estimates?", "answer": "No."}],
}
WEBSITE = '<script type="application/ld+json">{"@type": "Plumber", "name": "Bay Plumbing"}</script>'


@pytest.fixture
def reader(tmp_path) -> Iterator[Reader]:
    (tmp_path / "index.html").write_text(WEBSITE)
    files = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as website, ExitStack() as stack:
        threading.Thread(target=website.serve_forever, args=[0.05], daemon=True).start()
        stack.callback(website.shutdown)
        yield Reader(tmp_path / "samples", stack, f"http://127.0.0.1:{website.server_port}/")


@pytest.fixture
def secrets(reader, receiver) -> None:
    mailbox = reader.stack.enter_context(smtp_server())
    mail = f"SHOPSIGN_SMTP_URL=smtp://127.0.0.1:{mailbox.port}\nSHOPSIGN_MAIL_FROM=leads@agency.example\n"
    reader.project.write("secrets.env", f"{mail}GVP_WEBHOOK_URL={receiver.url}\nGVP_WEBHOOK_SECRET={SECRET}\n")


def holds(whole: object, part: object) -> bool:
    if isinstance(part, dict):
        return isinstance(whole, dict) and all(key in whole and holds(whole[key], part[key]) for key in part)
    if isinstance(part, list):
        return isinstance(whole, list) and len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


def shape(value: object) -> object:
    """Its keys and types, since the manual's ids and times are made up."""
    if isinstance(value, dict):
        return {key: shape(inner) for key, inner in value.items()}
    return [shape(inner) for inner in value] if isinstance(value, list) else type(value)


def test_no_example_is_of_a_kind_that_goes_untested():
    others = [(it.page, it.language) for page in PAGES for it in examples(page) if not it.is_output]
    assert [(page, language) for page, language in others if language not in ("", "sh", "yaml")] == [
        ("README.md", "markdown"),
        ("docs/catalogue.md", "json"),
        ("docs/delivery.md", "json"),
        ("docs/delivery.md", "python"),
        ("docs/delivery.md", "json"),
        ("docs/deploy/container.md", "dockerfile"),  # It needs a container engine.
        ("docs/deploy/server.md", "caddyfile"),
        ("docs/endpoints.md", "json"),
    ]


@pytest.mark.usefixtures("secrets")
@pytest.mark.parametrize("page", FOLLOWED)
def test_the_commands_succeed_and_print_what_is_shown(reader, page):
    for example in examples(page):
        if example.is_output:
            assert holds(json.loads(reader.printed), json.loads(example.text)), reader.printed
        elif example.language == "sh":
            for command in example.commands():
                if not re.search(NOT_RUN, command):
                    reader.type(command)


@pytest.mark.parametrize("example", in_language("yaml"), ids=lambda example: example.page)
def test_the_content_builds_with_no_warning_about_it(tmp_path, example):
    keys = yaml.safe_load(example.text)
    is_of_site = "base_url" in keys
    around = {"name": "Agency"} if is_of_site else AROUND
    rest = {key: value for key, value in around.items() if key not in keys}
    project = Project(tmp_path, {"ace": "name: Ace"})
    project.write("content/businesses/products.csv", "Name,Price,Colour,Bedrooms\nCottage,90000,White,2\n")
    project.write(f"content/{'site' if is_of_site else 'businesses/ace'}.yaml", example.text + yaml.dump(rest))
    found = json.loads(run(program("shopsign"), "check", "--root", tmp_path, "--format", "json"))["diagnostics"]
    lines = range(2, example.text.count("\n") + 1)
    assert [it for it in found if it["severity"] != "note" and it["line"] in lines] == []
    run(program("shopsign"), "build", "--root", tmp_path)


def test_the_readmes_file_gives_the_llms_txt_beside_it(tmp_path):
    [written], [read] = in_language("yaml", "README.md"), in_language("markdown", "README.md")
    project = Project(tmp_path, {"ace": written.text})
    project.build("https://agents.example")
    pieces = [re.escape(piece.strip()) for piece in read.text.split("…")]
    assert re.match(".*".join(pieces), (project.public / "ace/llms.txt").read_text(), re.DOTALL)


def test_a_receipt_and_a_refusal_have_the_shapes_shown(reader):
    [shown] = in_language("json", "docs/endpoints.md")
    path = f"/{PLUMBER}/api/leads/request_callback"
    answers = [request(reader.url, path, {"name": "Ann", "phone": phone})[1] for phone in ("+1 512 555 0100", "")]
    assert [shape(json.loads(it)) for it in answers] == [shape(json.loads(it)) for it in shown.text.splitlines()]


@pytest.mark.usefixtures("secrets")
def test_webhooks_have_the_shapes_shown_and_pass_the_check_shown(reader, receiver):
    reader.type("shopsign-runtime serve --env-file secrets.env")
    reader.post(f"/{PLUMBER}/api/leads/request_callback", {"name": "Ann Lee", "phone": "+1 512 555 0100"})
    wait_until(lambda: receiver.attempts, "the lead arrives")
    reader.as_owner("confirm_booking", {"lead_id": reader.new_booking()})
    wait_until(lambda: len(receiver.attempts) == 3, "the booking and its answer arrive")
    lead, _, answer = receiver.attempts
    for attempt, shown in zip([lead, answer], in_language("json", "docs/delivery.md"), strict=True):
        assert holds(shape(attempt.lead), shape(json.loads(shown.text))), attempt.lead
    [check] = in_language("python", "docs/delivery.md")
    names = {"secret": SECRET, "raw_body": lead.body, "headers": lead.headers}
    exec(check.text, names)
    assert names["lead"] == lead.lead


def test_the_tills_call_is_taken(reader):
    [shown] = in_language("json", "docs/catalogue.md")
    reader.variables["SHOPSIGN_KEY"] = reader.type("shopsign-runtime keys create tern-cycles --stock-only").strip()
    assert holds(reader.as_owner("update_stock", json.loads(shown.text)), {"updated": 2, "unknown_skus": []})
