"""One business with many products: its build, a filtered search, and what loading it costs others."""

import csv
import http.client
import json
import random
import statistics
import threading
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from bench import Bench, Figures
from processes import BenchError, Server, run, timed
from table import Row

FEW, MANY, CALLS = 2_000, 20_000, 200
KINDS = ["shirt", "jacket", "kettle", "lamp", "rug", "mug", "boots", "scarf", "chair", "basket", "candle", "blanket"]
QUALITIES = ["linen", "oak", "woollen", "enamel", "striped", "classic", "folding", "waterproof", "small", "heavy"]
COLOURS, SIZES = ["Red", "Blue", "Green", "Black", "Cream"], ["S", "M", "L"]
HEADINGS = [
    "Handle", "Title", "Body (HTML)", "Vendor", "Type", "Published", "Option1 Name", "Option1 Value", "Option2 Name",
    "Option2 Value", "Variant SKU", "Variant Inventory Tracker", "Variant Inventory Qty", "Variant Inventory Policy",
    "Variant Price", "Image Src", "Cost per item",
]  # fmt: skip
SHOP = "name: Emporium\ncurrency: USD\nproduct_files: [products.csv]\n"
FILTERS = {"max_price": 150, "in_stock": True, "attributes": ["size=M", "colour=red|blue"], "sort": "price_asc"}


def write_export(path: Path, count: int) -> None:
    """As Shopify writes one, with three variants of each product."""
    dice = random.Random(0)
    words = ["".join(dice.choices("aeioubdfklmnprst", k=7)) for _ in range(5000)] + QUALITIES * 100
    with path.open("w", newline="", encoding="utf-8") as file:
        sheet = csv.writer(file)
        sheet.writerow(HEADINGS)
        for number in range(count):
            kind, colour = dice.choice(KINDS), dice.choice(COLOURS)
            body = "".join(f"<p>{' '.join(dice.choices(words, k=20))}.</p>" for _ in range(2))
            lead = [
                f"{dice.choice(words)} {dice.choice(QUALITIES)} {kind}".title(),
                body,
                "Maker",
                kind.title(),
                "true",
            ]
            for size in SIZES:
                is_first = size == SIZES[0]
                options = ["Size" * is_first, size, "Color" * is_first, colour]
                stock = [f"P{number}-{size}", "shopify", dice.randrange(4), "deny"]
                sale = [f"{dice.randrange(5, 200)}.50", f"https://cdn.example/{number}.jpg" * is_first, "3"]
                sheet.writerow([f"p-{number}", *(lead if is_first else [""] * 5), *options, *stock, *sale])


def project(bench: Bench, count: int) -> Path:
    root = bench.folder()
    (folder := root / "content/businesses").mkdir(parents=True)
    (root / "content/site.yaml").write_text("name: Bench\nbase_url: https://bench.example\n")
    (folder / "shop.yaml").write_text(SHOP)
    (folder / "bystander.yaml").write_text("name: Bystander\nfaqs: [{ question: Is there parking?, answer: Yes. }]\n")
    write_export(folder / "products.csv", count)
    return root


def connect(server: Server) -> closing[http.client.HTTPConnection]:
    return closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=60))


def call(connection: http.client.HTTPConnection, slug: str, tool: str, arguments: dict[str, Any]) -> float:
    """In milliseconds. It must find something."""
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
    start = time.perf_counter()
    connection.request("POST", f"/mcp/{slug}", json.dumps(body).encode(), {"Content-Type": "application/json"})
    answer = connection.getresponse().read()
    elapsed = time.perf_counter() - start
    if not json.loads(answer)["result"].get("structuredContent", {}).get("total"):
        raise BenchError(f"{tool} found nothing: {answer[:300]!r}")
    return 1000 * elapsed


def push_stock(bench: Bench, root: Path, store: Path) -> None:
    with bench.runtime(root / "site", store) as server:
        create = ["keys", "create", "shop", "--stock-only", "--site", root / "site", "--store", store]
        key = run([bench.bin_dir / "shopsign-runtime", *create]).strip()
        where = ["--url", f"http://127.0.0.1:{server.port}/mcp/owner", "--key", key]
        run([bench.bin_dir / "shopsign", "stock", "push", root / "content/businesses/products.csv", *where])


def time_searches(bench: Bench, root: Path) -> Figures:
    """On a runtime that has just started, with a pushed figure for every variant."""
    aside: list[float] = []
    with bench.runtime(root / "site", root / "leads.db") as server, connect(server) as ours, connect(server) as other:
        ask_aside = partial(call, other, "bystander", "search_business_info", {"query": "parking"})
        ask_aside()
        first: list[float] = []
        loading = threading.Thread(target=lambda: first.append(call(ours, "shop", "find_products", FILTERS)))
        loading.start()
        while loading.is_alive():
            aside.append(ask_aside())
        queries = [f"{QUALITIES[at % len(QUALITIES)]} {KINDS[at % len(KINDS)]}" for at in range(CALLS)]
        with_words = [call(ours, "shop", "find_products", FILTERS | {"query": query}) for query in queries]
        without = [call(ours, "shop", "find_products", FILTERS | {"min_price": at / 2}) for at in range(CALLS)]
        return {
            "ms with words": statistics.median(with_words),
            "ms without": statistics.median(without),
            "ms at first": first[0],
            "ms aside": max(aside),
            "MiB": server.peak_mib(),
        }


def catalogue(bench: Bench) -> list[Row]:
    roots = {f"{count:,} products": project(bench, count) for count in (FEW, MANY)}

    def build(root: Path) -> Figures:
        return timed([bench.bin_dir / "shopsign", "build", "--root", root, "--out", bench.folder()], bench.scratch)

    few, many = bench.alternate({name: partial(build, root) for name, root in roots.items()})
    for root in roots.values():
        run([bench.bin_dir / "shopsign", "build", "--root", root, "--out", root / "site"])
        push_stock(bench, root, root / "leads.db")
    small, large = bench.alternate({name: partial(time_searches, bench, root) for name, root in roots.items()})
    peer = f"With {FEW:,}"
    works = {
        "ms with words": "A search of them with words and filters",
        "ms without": "With filters alone",
        "ms at first": "The first search, which loads them and their stock",
        "ms aside": "The slowest call to another business meanwhile",
    }
    return [
        Row(f"Clean build of {MANY:,} products", peer, "s", many["s"], few["s"]),
        *(Row(work, peer, "ms", large[key], small[key]) for key, work in works.items()),
        Row("Peak memory of the runtime", peer, "MiB", large["MiB"], small["MiB"]),
    ]
