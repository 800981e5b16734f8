"""While the store takes no writes, nobody gets a receipt and the rest keeps working. Recovery needs no restart."""

import itertools
import json
import resource
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from caller import call_tool, inquiry, post_lead, request, submit
from deployment import PHONE
from postgres import private_cluster, query
from programs import wait_until


@pytest.fixture(scope="module")
def cluster(authority):
    """After a crash PostgreSQL syncs each file that it has, which for the shared cluster can take minutes."""
    with private_cluster(authority.server_pem()) as running:
        yield running


@contextmanager
def full_disk(deployment, _cluster):
    """Permissions do not stop root, but a limit on file size does. It stops the log too, as a full disk would."""
    pid = deployment.runtime(0).process.pid
    before = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        yield
    finally:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, before)


@contextmanager
def held_lock(deployment, _cluster):
    with closing(sqlite3.connect(deployment.store, timeout=60)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def stopped(_deployment, cluster):
    cluster.stop()
    try:
        yield
    finally:
        cluster.start()


@contextmanager
def read_only(_deployment, cluster):
    """What clients see of a standby, or of a hosted database that is over its quota."""

    def switch(state: str) -> None:
        query(cluster.url(), f"ALTER SYSTEM SET default_transaction_read_only = {state}")
        query(cluster.url(), "SELECT pg_reload_conf()")
        wait_until(lambda: query(cluster.url(), "SHOW transaction_read_only") == [state], "the setting applies")

    switch("on")
    try:
        yield
    finally:
        switch("off")


def health(deployment) -> set[int]:
    return {request(runtime.url, "/healthz")[0] for runtime in deployment.runtimes}


def assert_refused(answer: dict) -> None:
    assert (answer["ok"], answer["error"]) == (False, "internal_error")
    assert "lead_id" not in answer
    assert PHONE in answer["message"]


def refused_by_rest(url: str) -> None:
    status, answer = post_lead(url, inquiry("by REST"))
    assert status == 500, answer
    assert_refused(answer)


def refused_by_mcp(url: str) -> None:
    succeeded, text = call_tool(url, "submit_inquiry", inquiry("by MCP"))
    assert not succeeded, text
    assert_refused(json.loads(text))


def reads_work(url: str) -> None:
    status, text = request(url, "/ace/llms.txt")
    assert (status, text.splitlines()[0]) == (200, "# Ace Plumbing")
    for tool, arguments in [("get_business_profile", {}), ("search_business_info", {"query": "Austin"})]:
        succeeded, text = call_tool(url, tool, arguments)
        assert succeeded, text
        assert "south Austin" in text


@pytest.mark.parametrize(
    ("deployment", "outage"),
    [("sqlite", full_disk), ("sqlite", held_lock), ("postgres", stopped), ("postgres", read_only)],
    indirect=["deployment"],
)
def test_an_outage_gives_errors_and_no_receipt_and_then_ends(deployment, outage, cluster, receiver):
    deployment.start(receiver)
    urls = [runtime.url for runtime in deployment.runtimes]
    acknowledged = {submit(url, inquiry(url)) for url in urls}
    deployment.wait_until_delivered()
    assert health(deployment) == {200}

    with outage(deployment, cluster), ThreadPoolExecutor(6) as pool:
        calls = [pool.submit(call, url) for url in urls for call in (refused_by_rest, refused_by_mcp, reads_work)]
        for call in calls:
            call.result()
        wait_until(lambda: health(deployment) == {503}, "/healthz is 503")
        for url in urls:
            reads_work(url)

    wait_until(lambda: health(deployment) == {200}, "/healthz is 200 again")
    assert deployment.leads().keys() == acknowledged, "a refused lead was stored"
    # The refused request was not a first, so sending it again makes a lead.
    acknowledged |= {submit(url, inquiry("by REST")) for url in urls}
    assert len(acknowledged) == len(urls) + 1
    deployment.wait_until_delivered()
    assert receiver.delivered().keys() == deployment.leads().keys() == acknowledged


def health_afresh(deployment) -> int:
    """The runtime reuses an answer for a quarter of a second."""
    time.sleep(0.3)
    return request(deployment.runtime(0).url, "/healthz")[0]


@pytest.mark.parametrize("deployment", ["sqlite"], indirect=True)
@pytest.mark.parametrize("words", [1, 1500])
def test_health_fails_with_the_first_lead_that_a_filling_disk_refuses(deployment, receiver, words):
    deployment.start(receiver)
    runtime = deployment.runtime(0)
    assert health_afresh(deployment) == 200
    before = resource.prlimit(runtime.process.pid, resource.RLIMIT_FSIZE)
    room = Path(f"{deployment.store}-wal").stat().st_size + 1_000_000
    resource.prlimit(runtime.process.pid, resource.RLIMIT_FSIZE, (room, before[1]))
    statuses = (post_lead(runtime.url, inquiry(f"{number}{' drip' * words}"))[0] for number in itertools.count())
    assert 500 in itertools.islice(statuses, 1000)
    assert [health_afresh(deployment) for _ in range(3)] == [503] * 3
    resource.prlimit(runtime.process.pid, resource.RLIMIT_FSIZE, before)
    assert health_afresh(deployment) == 200


# As on a full disk, a row can be changed where it lies, but no table can grow.
NO_ROOM = """
    CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
    CREATE TRIGGER no_room AFTER INSERT ON leads FOR EACH ROW EXECUTE FUNCTION no_room();
    CREATE TRIGGER no_room AFTER INSERT ON health FOR EACH ROW EXECUTE FUNCTION no_room();
"""


@pytest.mark.parametrize("deployment", ["postgres"], indirect=True)
def test_health_fails_with_the_first_lead_for_which_postgres_has_no_room(deployment, receiver):
    deployment.start(receiver)
    assert health_afresh(deployment) == 200
    query(deployment.store, NO_ROOM)
    refused_by_mcp(deployment.runtime(0).url)
    assert [health_afresh(deployment) for _ in range(3)] == [503] * 3
    query(deployment.store, "DROP FUNCTION no_room CASCADE")
    assert health_afresh(deployment) == 200


def scrape(url: str) -> tuple[int, str]:
    """Gives up when Prometheus does by default."""
    try:
        response = urlopen(url, timeout=10)
    except HTTPError as refusal:
        response = refusal
    with response:
        return response.status, response.read().decode()


@pytest.mark.parametrize("deployment", ["postgres"], indirect=True)
def test_monitoring_is_answered_while_postgres_hangs(deployment, cluster, receiver):
    deployment.start(receiver)
    runtime = deployment.runtime(0)
    assert health(deployment) == {200}
    with cluster.frozen(), ThreadPoolExecutor(8) as pool:
        wait_until(lambda: scrape(f"{runtime.url}/healthz")[0] == 503, "/healthz is 503")
        answers = list(pool.map(scrape, [f"{runtime.url}/healthz", f"{runtime.admin_url}/metrics"] * 4))
    assert [status for status, _ in answers] == [503, 200] * 4
    assert all("shopsign_store_up 0" in text for _, text in answers[1::2])
    wait_until(lambda: health(deployment) == {200}, "/healthz is 200 again")
