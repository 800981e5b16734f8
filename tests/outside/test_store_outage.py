"""While the store takes no writes, nobody gets a receipt and the rest keeps working. Recovery needs no restart."""

import json
import resource
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from caller import call_tool, inquiry, post_lead, request, submit
from deployment import PHONE
from postgres import query
from programs import wait_until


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
