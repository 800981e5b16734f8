"""What ten times as many businesses cost, in time and in memory."""

import time
from functools import partial
from itertools import cycle
from pathlib import Path

import content
from bench import REPOSITORY, Bench, Figures, file_sizes
from load import Request, ask, rate, tool_call, warm_up
from processes import MIB
from table import Row

# "No slower", with room for the noise between two runs.
SAME_RATE = 0.95


def scale(bench: Bench) -> list[Row]:
    few, many = bench.businesses, 10 * bench.businesses

    def measure(count: int) -> Figures:
        build = bench.build(count)
        calls = [tool_call(content.slug(number), "get_business_profile") for number in range(count)]
        with bench.runtime(bench.site(count)) as server:
            ask(server, calls[-1])
            start = time.perf_counter() - server.started_at
            one, every = (rate(server, some, bench.seconds, bench.scratch)["/s"] for some in (calls[:1], calls))
        return {"s to build": build["s"], "s to start": start, "/s to one": one, "/s to all": every}

    small, large = bench.alternate({f"{count:,} businesses": partial(measure, count) for count in (few, many)})
    return [
        Row(f"{work}, with {many:,}", f"With {few:,}", unit, large[key], small[key], comparison, goal)
        for work, key, unit, comparison, goal in [
            ("Clean build", "s to build", "s", "≤", 12),
            ("Start, to the first answer", "s to start", "s", "≤", 12),
            ("Calls to one business", "/s to one", "/s", "≥", SAME_RATE),
            ("Calls to every business in turn", "/s to all", "/s", "≥", SAME_RATE),
        ]
    ]


def peak_memory(bench: Bench, site: Path) -> Figures:
    """Uses every business first, so that whatever the runtime loads late is counted."""
    requests = []
    for profile, query in zip(sorted(site.glob("public/*/profile.json")), cycle(content.QUERIES)):
        slug = profile.parent.name
        requests += [tool_call(slug, "get_business_profile"), tool_call(slug, "search_business_info", query=query)]
        requests += [Request(f"/{slug}/{file}") for file in ("", "llms.txt", "profile.md", "openapi.json")]
    with bench.runtime(site) as server:
        warm_up(server, requests, bench.scratch)
        return {"MiB": server.peak_mib()}


def memory(bench: Bench) -> list[Row]:
    sites = {"the samples": (REPOSITORY / "site", "Limit", 20.0)}
    for count in (bench.businesses, 10 * bench.businesses):
        size = sum(file_sizes(bench.site(count))) / MIB
        sites[f"{count:,} businesses"] = (bench.site(count), f"30 MiB + 1.5 x {size:,.1f} MiB", 30 + 1.5 * size)
    peaks = bench.alternate({name: partial(peak_memory, bench, site) for name, (site, _, _) in sites.items()})
    return [
        Row(f"Runtime's peak memory, {name}", rule, "MiB", peak["MiB"], limit, "≤", 1)
        for (name, (_, rule, limit)), peak in zip(sites.items(), peaks, strict=True)
    ]
