"""`sslmode` and `sslrootcert` do what they say, by PostgreSQL's own account."""

import subprocess

import pytest

from caller import inquiry, submit
from postgres import query
from programs import environment, program

pytestmark = pytest.mark.parametrize("deployment", ["postgres"], indirect=True)

ENCRYPTED = """
    SELECT DISTINCT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid)
    WHERE datname = current_database() AND backend_type = 'client backend' AND application_name <> 'psql'
"""


@pytest.mark.parametrize(
    ("options", "encrypted"),
    [("sslmode=disable", "f"), ("sslmode=require", "t"), ("sslmode=verify-full&sslrootcert={ca}", "t")],
)
def test_connections_are_encrypted_as_asked(deployment, receiver, authority, options, encrypted):
    database = deployment.store
    deployment.store += "?" + options.format(ca=authority.file)
    deployment.start(receiver)
    acknowledged = {submit(runtime.url, inquiry(runtime.url)) for runtime in deployment.runtimes}
    assert query(database, ENCRYPTED) == [encrypted]
    assert deployment.leads().keys() == acknowledged


@pytest.mark.parametrize(
    ("host", "options"),
    [
        ("127.0.0.1", "sslmode=verify-full&sslrootcert={stranger}"),
        ("127.0.0.1", "sslmode=verify-full"),
        ("localhost", "sslmode=verify-full&sslrootcert={ca}"),
        # In libpq, naming a root certificate makes `require` check it.
        ("127.0.0.1", "sslmode=require&sslrootcert={stranger}"),
    ],
)
def test_a_server_that_cannot_be_verified_is_refused(deployment, authority, stranger, host, options):
    store = (
        deployment.store.replace("127.0.0.1", host) + "?" + options.format(ca=authority.file, stranger=stranger.file)
    )
    command = [program("shopsign-runtime"), "serve", "--listen", "127.0.0.1:0", "--store", store]
    done = subprocess.run(
        command, cwd=deployment.project.root, env=environment(None), capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 1
    assert "certificate" in done.stderr
    assert query(deployment.store, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'") == []
