"""Fixtures for the tests that check Shopsign with other people's programs. `.ci/run` installs those programs."""

import os
from collections.abc import Iterator
from pathlib import Path

import pytest

from certificates import Authority
from deployment import Deployment
from postgres import Cluster, private_cluster
from programs import HERE, Project, Runtime, free_port
from webhook_receiver import Receiver, receiving


@pytest.fixture(scope="session")
def site(tmp_path_factory) -> Project:
    """The samples and the extreme cases in `businesses/`, built under a path prefix. Tests only read it."""
    project = Project(tmp_path_factory.mktemp("site"))
    for file in (HERE / "businesses").iterdir():
        project.write(f"content/businesses/{file.name}", file.read_text(encoding="utf-8"))
    project.build("https://agents.example/shops")
    return project


@pytest.fixture(scope="module")
def runtime(tmp_path_factory) -> Iterator[Runtime]:
    """The samples, served at the address that their files name. A module's tests share its store."""
    port = free_port()
    project = Project(tmp_path_factory.mktemp("runtime"))
    project.build(f"http://127.0.0.1:{port}")
    with project.serve(port=port) as running:
        yield running


@pytest.fixture(scope="session")
def specs() -> Path:
    """The folder of specification files, which no registry has and whose licences keep them out of here."""
    folder = os.environ.get("SHOPSIGN_SPECS_DIR")
    assert folder, "set SHOPSIGN_SPECS_DIR (see CONTRIBUTING.md), or deselect these tests with -m 'not specs'"
    return Path(folder)


@pytest.fixture(scope="session")
def authority(tmp_path_factory) -> Authority:
    """Signs the certificates of the tests' servers."""
    return Authority(tmp_path_factory.mktemp("authority"))


@pytest.fixture(scope="session")
def stranger(tmp_path_factory) -> Authority:
    """An authority that signed none of them."""
    return Authority(tmp_path_factory.mktemp("stranger"))


@pytest.fixture(scope="session")
def cluster(authority) -> Iterator[Cluster]:
    with private_cluster(authority.server_pem()) as running:
        yield running


@pytest.fixture
def receiver() -> Iterator[Receiver]:
    with receiving() as running:
        yield running


@pytest.fixture(params=["sqlite", "postgres"])
def deployment(request, tmp_path) -> Iterator[Deployment]:
    """One runtime on SQLite, or two that share a PostgreSQL database. The test starts them."""
    if request.param == "sqlite":
        made = Deployment(tmp_path, str(tmp_path / "shopsign.db"), size=1)
    else:
        made = Deployment(tmp_path, request.getfixturevalue("cluster").new_database(), size=2)
    yield made
    made.stop()
