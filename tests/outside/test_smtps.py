"""`smtps://` speaks TLS from the first byte, to a real SMTP server."""

from urllib.parse import quote

import pytest
from aiosmtpd.smtp import AuthResult

from caller import submit
from smtp_server import smtp_server
from test_email import NAME, PASSWORD, USER, body, customer, start

pytestmark = pytest.mark.parametrize("deployment", ["sqlite"], indirect=True)


@pytest.fixture
def logins() -> list[tuple[str, str]]:
    return []


@pytest.fixture
def mailbox(authority, logins):
    def log_in(_server, _session, _envelope, _mechanism, given) -> AuthResult:
        logins.append((given.login.decode(), given.password.decode()))
        return AuthResult(success=logins[-1] == (USER, PASSWORD), handled=False)

    # aiosmtpd counts only STARTTLS as TLS.
    with smtp_server(ssl_context=authority.server_context(), authenticator=log_in, auth_require_tls=False) as running:
        yield running


def url(port: int, host: str = "127.0.0.1") -> str:
    return f"smtps://{quote(USER, safe='')}:{quote(PASSWORD, safe='')}@{host}:{port}"


# The runtime adds `tls=required` by itself for a host on the internet.
@pytest.mark.parametrize("options", ["", "?tls=required"])
def test_a_lead_arrives_after_a_login(deployment, mailbox, logins, authority, options):
    start(deployment, url(mailbox.port) + options, SSL_CERT_FILE=authority.file)
    submit(deployment.runtime(0).url, customer())
    assert NAME in body(mailbox.message(0), "plain")
    assert set(logins) == {(USER, PASSWORD)}
    deployment.wait_until_delivered()


@pytest.mark.parametrize(("trusted", "host"), [("stranger", "127.0.0.1"), ("authority", "localhost")])
def test_an_unverified_server_gets_neither_password_nor_mail(request, deployment, mailbox, logins, trusted, host):
    start(deployment, url(mailbox.port, host), SSL_CERT_FILE=request.getfixturevalue(trusted).file)
    assert "certificate" in deployment.first_error(submit(deployment.runtime(0).url, customer()))
    assert (logins, mailbox.envelopes) == ([], [])


def test_a_server_without_tls_gets_nothing(deployment, authority):
    with smtp_server() as plain:
        start(deployment, f"smtps://127.0.0.1:{plain.port}", SSL_CERT_FILE=authority.file)
        assert deployment.first_error(submit(deployment.runtime(0).url, customer()))
        assert plain.envelopes == []
