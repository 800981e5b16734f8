"""With `site/public` on nginx and the runtime on another port, a page leads its visitors to a stored lead."""

import asyncio
import json
import shutil
import socket
from collections.abc import Iterator
from dataclasses import dataclass
from html.parser import HTMLParser
from urllib.parse import urlencode, urljoin
from urllib.request import ProxyHandler, Request, build_opener

import mcp
import pytest

from caller import inquiry
from programs import Project, Runtime, background, free_port, wait_until

NGINX = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
    types {{ text/html html; application/json json; }}
    server {{
        listen 127.0.0.1:{port};
        location {prefix}/ {{ alias {public}/; }}
    }}
}}
"""


def fetch(url: str | Request) -> str:
    with build_opener(ProxyHandler({})).open(url, timeout=60) as response:
        return response.read().decode()


class Page(HTMLParser):
    def __init__(self, url: str):
        super().__init__()
        self.url = url
        self.tags: list[tuple[str, dict]] = []
        self.feed(fetch(url))

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def all(self, wanted: str) -> list[dict]:
        return [attributes for tag, attributes in self.tags if tag == wanted]

    def link(self, rel: str) -> str:
        [href] = [link["href"] for link in self.all("link") if link["rel"] == rel]
        return urljoin(self.url, href)


@dataclass(frozen=True)
class Hosts:
    project: Project
    base_url: str
    runtime: Runtime

    def page(self) -> Page:
        """The business's page, reached from the site's index."""
        index = Page(f"{self.base_url}/")
        [url] = {urljoin(index.url, link["href"]) for link in index.all("a") if link["href"].endswith("ace/")}
        assert url == f"{self.base_url}/ace/"
        return Page(url)


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module", params=["", "/shops"], ids=["root", "prefix"])
def hosts(request, tmp_path_factory) -> Iterator[Hosts]:
    root = tmp_path_factory.mktemp("static")
    files_port, runtime_port = free_port(), free_port()
    base_url = f"http://127.0.0.1:{files_port}{request.param}"
    project = Project(root, {"ace": "name: Ace Plumbing\nactions: [submit_inquiry]\n"})
    settings = f"name: Test Agency\nbase_url: {base_url}\nruntime_url: http://127.0.0.1:{runtime_port}\n"
    project.write("content/site.yaml", settings)
    project.build(base_url)
    project.write("nginx.conf", NGINX.format(port=files_port, prefix=request.param, public=project.public))
    nginx, log = shutil.which("nginx") or "/usr/sbin/nginx", root / "nginx.log"
    with (
        project.serve(port=runtime_port) as runtime,
        background(nginx, "-p", root, "-c", "nginx.conf", "-e", "stderr", log=log) as process,
    ):
        wait_until(lambda: process.poll() is not None or is_listening(files_port), "nginx starts")
        assert process.poll() is None, log.read_text()
        yield Hosts(project, base_url, runtime)


def by_head_link(page: Page) -> str:
    return page.link("mcp")


def by_catalog(page: Page) -> str:
    card = json.loads(fetch(page.link("ai-catalog")))["entries"][0]["url"]
    return json.loads(fetch(card))["remotes"][0]["url"]


@pytest.mark.parametrize("mode", ["legacy", "auto"])
@pytest.mark.parametrize("find", [by_head_link, by_catalog])
def test_the_official_client_gets_from_the_page_to_a_stored_lead(hosts, find, mode):
    endpoint, fields = find(hosts.page()), inquiry(f"{find.__name__} {mode}")
    assert endpoint == f"{hosts.runtime.url}/mcp/ace"

    async def talk():
        async with mcp.Client(endpoint, mode=mode) as client:
            return await client.call_tool("submit_inquiry", fields)

    receipt = asyncio.run(asyncio.wait_for(talk(), timeout=60)).structured_content
    [lead] = [lead for lead in hosts.runtime.leads() if lead["lead_id"] == receipt["lead_id"]]
    assert (lead["business"], lead["source"], lead["fields"]) == ("ace", "mcp", fields)


def test_the_form_posts_to_the_runtime(hosts):
    [form], fields = hosts.page().all("form"), inquiry("form") | {"email": "ann@customer.example"}
    headers = {"Origin": hosts.base_url.removesuffix("/shops"), "Accept": "text/html"}
    confirmation = fetch(Request(form["action"], urlencode(fields).encode(), headers))
    assert f'href="{hosts.base_url}/ace/' in confirmation
    assert [lead["source"] for lead in hosts.runtime.leads() if lead["fields"] == fields] == ["form"]


def test_the_openapi_document_names_the_runtime(hosts):
    document, fields = json.loads(fetch(hosts.page().link("service-desc"))), inquiry("openapi")
    [path] = [path for path in document["paths"] if path.endswith("/submit_inquiry")]
    url = document["servers"][0]["url"] + path
    fetch(Request(url, json.dumps(fields).encode(), {"Content-Type": "application/json"}))
    assert [lead["source"] for lead in hosts.runtime.leads() if lead["fields"] == fields] == ["openapi"]


def test_the_static_host_has_every_other_head_link(hosts):
    for page in (Page(f"{hosts.base_url}/"), hosts.page()):
        urls = [urljoin(page.url, link["href"]) for link in page.all("link") if link["rel"] not in ("mcp", "icon")]
        assert len(urls) >= 4
        for url in urls:
            assert url.startswith(f"{hosts.base_url}/")
            assert fetch(url)


def test_the_build_has_the_files_that_pages_and_netlify_read(hosts):
    assert (hosts.project.public / ".nojekyll").is_file()
    headers = (hosts.project.public / "_headers").read_text()
    assert "/:business/.well-known/ai-catalog.json\n  Content-Type: application/ai-catalog+json\n" in headers
