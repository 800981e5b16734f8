"""The official MCP clients log in through the consent page, in Chromium, with each request going to another runtime."""

import asyncio
import itertools
import json
import subprocess
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import httpx2
import mcp
import pytest
from mcp.client.auth import AuthorizationCodeResult, OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import OAuthClientMetadata
from playwright.sync_api import expect

from browser import PHONE
from programs import HERE

pytest_plugins = ["browser"]

Consent = Callable[[str], str]


@pytest.fixture
def balancer(deployment) -> Iterator[str]:
    """Before two runtimes, under a path prefix. It also stands in for the page that an app is returned to."""
    turns = itertools.count()

    class Forward(BaseHTTPRequestHandler):
        def forward(self) -> None:
            runtime = HTTPConnection(urlsplit(deployment.runtime(next(turns)).url).netloc, timeout=60)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            runtime.request(self.command, self.path, body, dict(self.headers))
            answer = runtime.getresponse()
            self.send_response_only(answer.status)
            for name, value in answer.getheaders():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(answer.read())
            runtime.close()

        do_GET = do_POST = do_DELETE = forward

    with ThreadingHTTPServer(("127.0.0.1", 0), Forward) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/shops"
        deployment.project.build(url)
        deployment.size = 2
        deployment.start()
        yield url
        server.shutdown()


def typescript(url: str, back: str, consent: Consent) -> list[dict]:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["node", HERE / "mcp_login.ts", url, back], **pipes) as process:
        return json.loads(process.communicate(consent(process.stdout.readline().strip()), timeout=60)[0])


class Storage:
    tokens = client = None

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens) -> None:
        self.tokens = tokens

    async def get_client_info(self):
        return self.client

    async def set_client_info(self, client) -> None:
        self.client = client


def python(url: str, back: str, consent: Consent) -> list[dict]:
    """Playwright holds this thread's event loop, so the client runs in another."""
    page, answer = Future(), Future()

    async def show(address: str) -> None:
        page.set_result(address)

    async def returned() -> AuthorizationCodeResult:
        return AuthorizationCodeResult(**dict(parse_qsl(urlsplit(answer.result(60)).query)))

    async def talk() -> list[dict]:
        metadata, storage = OAuthClientMetadata(client_name="Test assistant", redirect_uris=[back]), Storage()
        auth = OAuthClientProvider(url, metadata, storage, show, returned)
        async with (
            httpx2.AsyncClient(auth=auth, timeout=60) as http,
            mcp.Client(streamable_http_client(url, http_client=http)) as client,
        ):
            before, first = await client.call_tool("list_leads", {}), storage.tokens
            auth.context.token_expiry_time = 1
            after = await client.call_tool("list_leads", {})
            assert storage.tokens.refresh_token != first.refresh_token
            return [before.structured_content, after.structured_content]

    with ThreadPoolExecutor() as threads:
        talking = threads.submit(asyncio.run, talk())
        answer.set_result(consent(page.result(60)))
        return talking.result(60)


@pytest.mark.parametrize("client", [typescript, python])
def test_an_owner_logs_in_and_the_app_lists_leads(deployment, balancer, new_tab, client):
    receipt = httpx2.post(f"{balancer}/ace/api/leads/submit", json={"name": "Ann", "message": "Hello"}).json()
    key, tab = deployment.runtime(0).new_key("ace"), new_tab(viewport=PHONE)
    # Another origin, to which a `form-action` policy would refuse the redirect.
    back = f"{deployment.runtime(0).url}/shops/ace/"

    def consent(address: str) -> str:
        tab.open(address)
        expect(tab.page.get_by_role("main")).to_contain_text("Test assistant")
        assert (tab.axe_violations(), tab.sideways_scroll()) == ({}, 0)
        for typed in (key[:-1], key):
            tab.page.get_by_label("Your key").fill(typed)
            with tab.page.expect_navigation():
                tab.page.get_by_label("Your key").press("Enter")
        assert tab.page.url.startswith(back)
        assert tab.policy_violations == []
        return tab.page.url

    for listed in client(f"{balancer}/mcp/owner", back, consent):
        assert [lead["lead_id"] for lead in listed["leads"]] == [receipt["lead_id"]]
    assert all("shopsign-access_" not in runtime.log.read_text() for runtime in deployment.runtimes)
