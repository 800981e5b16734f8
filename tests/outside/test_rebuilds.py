"""Rebuilding the site under a busy runtime drops no request."""

import re

from caller import call_tool, inquiry, load, request, submit
from programs import wait_until

REBUILDS = 50


def edition(text: str) -> int:
    return int(re.search(r"Edition (\d+)\.", text)[1])


def file_edition(url: str, path: str = "/ace/llms.txt") -> int:
    status, text = request(url, path)
    assert status == 200, text
    return edition(text)


def tool_edition(url: str) -> int:
    succeeded, text = call_tool(url, "get_business_profile", {})
    assert succeeded, text
    return edition(text)


def test_each_rebuild_is_served_and_no_request_is_dropped(deployment, receiver, capsys):
    deployment.build(summary="Edition 0.")
    deployment.start(receiver)
    urls = [runtime.url for runtime in deployment.runtimes]
    acknowledged, editions_seen = [], []

    def visit(number: int) -> None:
        url = deployment.runtime(number).url
        editions = [file_edition(url), tool_edition(url), file_edition(url, "/ace/")]
        assert editions == sorted(editions), "an older site came back"
        editions_seen.extend(editions)
        if number % 7 == 0:
            acknowledged.append(submit(url, inquiry(number)))

    with load(visit, callers=4, pause=0.02):
        for number in range(1, REBUILDS + 1):
            deployment.build(summary=f"Edition {number}.")
            # No signal is sent: each runtime has to notice by itself.
            wait_until(lambda n=number: all(file_edition(url) == n for url in urls), f"edition {number} is served")
            assert {tool_edition(url) for url in urls} == {number}

    deployment.wait_until_delivered()
    with capsys.disabled():
        print(
            f"\n{REBUILDS} rebuilds, {deployment.size} runtime(s): {len(editions_seen)} reads of "
            f"{len(set(editions_seen))} editions and {len(acknowledged)} leads, none dropped"
        )
    assert len(set(editions_seen)) > 1, "the load did not overlap the rebuilds"
    assert receiver.delivered().keys() == deployment.leads().keys() == set(acknowledged)
