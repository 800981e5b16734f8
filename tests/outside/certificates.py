"""A certificate authority for the tests' TLS servers."""

import ssl
from pathlib import Path

import trustme


class Authority:
    def __init__(self, folder: Path):
        self._authority = trustme.CA()
        # Without `localhost`, so that a test can reach the right server by a wrong name.
        self._server = self._authority.issue_cert("127.0.0.1")
        self.file = str(folder / "ca.pem")
        self._authority.cert_pem.write_to_path(self.file)

    def server_pem(self) -> bytes:
        return self._server.private_key_and_cert_chain_pem.bytes()

    def server_context(self) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self._server.configure_cert(context)
        return context
