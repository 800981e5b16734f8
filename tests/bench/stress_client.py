"""A caller that behaves well, and takes any refusal for a fault."""

import http.client
import json
import uuid
from typing import Any, Self

from load import HEADERS, tool_call
from processes import BenchError, Server
from stress_rig import SLUG


class Client:
    def __init__(self, server: Server, key: str = "") -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
        self._key = key

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()

    def send(self, path: str, body: str | None = None, **headers: str) -> bytes:
        try:
            self._connection.request("POST" if body else "GET", path, body, {**HEADERS, **headers} if body else headers)
            response = self._connection.getresponse()
            answer = response.read()
        except (OSError, http.client.HTTPException) as error:
            self._connection.close()
            raise BenchError(f"{path} got no answer: {error!r}") from error
        if response.status != 200:
            raise BenchError(f"{path} got {response.status}: {answer[:300]!r}")
        return answer

    def tool(self, slug: str, tool: str, **arguments: Any) -> dict[str, Any]:
        request = tool_call(slug, tool, **arguments)
        headers = {"Authorization": f"Bearer {self._key}"} if slug == "owner" else {}
        answer = json.loads(self.send(request.path, request.body, **headers))
        if "result" not in answer or answer["result"].get("isError"):
            raise BenchError(f"{tool} failed: {str(answer)[:300]}")
        return answer["result"].get("structuredContent", {})

    def lead(self, slug: str = SLUG) -> str:
        return json.loads(self.send(f"/{slug}/api/leads/submit_inquiry", json.dumps(inquiry())))["lead_id"]


def inquiry() -> dict[str, str]:
    """Each differs from the rest, or it would be taken for a repeat."""
    message = f"Could someone come on Tuesday morning, and what would it cost? My reference is {uuid.uuid4()}."
    return {"name": "Ann Lee", "email": "ann@customer.example", "message": message}
