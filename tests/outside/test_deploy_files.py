"""The workflow and the Dockerfile, as far as they can be checked without GitHub or a container engine."""

import os
import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
import yaml

from programs import BIN_DIR, REPOSITORY, Project, environment, run

WORKFLOW = REPOSITORY / "generator/starter/workflow.yml"
STEPS = yaml.safe_load(WORKFLOW.read_text())["jobs"]["build"]["steps"]
DOCKERFILE = (REPOSITORY / "docs/deploy/Dockerfile").read_text()
CHOOSE = "Choose the version of Shopsign"


def run_step(name: str, folder: Path, **variables: str) -> subprocess.CompletedProcess:
    """Runs a step as GitHub does, where a variable that is not set is empty."""
    [script] = [step["run"] for step in STEPS if step.get("name") == name]
    env = {"SHOPSIGN_GIT": "", "SHOPSIGN_REV": "", "GITHUB_OUTPUT": str(folder / "output"), **variables}
    env["PATH"] = f"{BIN_DIR}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        ["bash", "-ec", script], cwd=folder, env=environment(env), capture_output=True, text=True, timeout=120
    )


def test_actionlint_accepts_the_workflow():
    assert shutil.which("shellcheck"), "actionlint would leave the scripts unchecked"
    assert run("actionlint", WORKFLOW) == ""


def test_the_workflow_names_the_variable_that_it_lacks(tmp_path):
    done = run_step(CHOOSE, tmp_path)
    assert done.returncode == 1
    assert done.stdout.startswith("::error::Set the repository variable SHOPSIGN_GIT ")


def test_the_workflow_stops_at_an_address_that_is_no_repository(tmp_path):
    assert run_step(CHOOSE, tmp_path, SHOPSIGN_GIT=str(tmp_path / "nothing")).returncode != 0
    assert not (tmp_path / "output").exists()


@pytest.mark.parametrize("pinned", ["", "v1.2.3"])
def test_the_workflow_takes_the_pinned_version_or_else_the_newest(tmp_path, pinned):
    git = ("git", "-C", tmp_path, "-c", "user.name=Ann", "-c", "user.email=ann@agency.example")
    run(*git, "init")
    run(*git, "commit", "--allow-empty", "--no-gpg-sign", "--message", "Start")
    assert run_step(CHOOSE, tmp_path, SHOPSIGN_GIT=str(tmp_path), SHOPSIGN_REV=pinned).returncode == 0
    assert (tmp_path / "output").read_text() == f"rev={pinned or run(*git, 'rev-parse', 'HEAD').strip()}\n"


def test_the_workflow_uploads_what_it_built_with_its_hidden_files(tmp_path):
    Project(tmp_path)
    assert [run_step(name, tmp_path).returncode for name in ("Check", "Build")] == [0, 0]
    uploads = {step["uses"].split("@")[0]: step["with"] for step in STEPS if "upload" in step.get("uses", "")}
    assert all(upload["include-hidden-files"] is True for upload in uploads.values())
    whole, public = (tmp_path / uploads[f"actions/upload-{kind}"]["path"] for kind in ("artifact", "pages-artifact"))
    assert (whole / "manifests").is_dir()
    assert (public / ".well-known/ai-catalog.json").is_file()
    assert not list(public.rglob("manifests"))


def test_the_workflow_fails_on_faulty_content(tmp_path):
    Project(tmp_path, {"ace": "name: Ace Plumbing\nphoen: +1 512 555 0142\n"})
    done = run_step("Check", tmp_path)
    assert done.returncode == 1
    assert "phoen" in done.stdout + done.stderr


def test_the_image_and_the_workflow_use_the_workspaces_rust():
    version = tomllib.loads((REPOSITORY / "Cargo.toml").read_text())["workspace"]["package"]["rust-version"]
    assert f"FROM rust:{version}-" in DOCKERFILE
    assert f'RUSTUP_TOOLCHAIN: "{version}"' in WORKFLOW.read_text()


def test_the_image_is_given_every_file_that_the_programs_are_built_from():
    copied = {name for line in re.findall(r"^COPY (?!--)(.*)", DOCKERFILE, re.MULTILINE) for name in line.split()[:-1]}
    assert copied == set(re.findall(r"^!(.*)", (REPOSITORY / ".dockerignore").read_text(), re.MULTILINE))

    cargo = tomllib.loads((REPOSITORY / "Cargo.toml").read_text())
    names = ["Cargo.toml", "Cargo.lock", cargo["package"]["build"], *cargo["workspace"]["members"]]
    needed = [REPOSITORY / name for name in names]
    for package, sources in ((REPOSITORY, "generator"), (REPOSITORY / "runtime", "src")):
        for source in (package / sources).rglob("*.rs"):
            for name in re.findall(r'include_(?:str|bytes|dir)!\(\s*"(.*?)"', source.read_text()):
                needed.append((source.parent / name.replace("$CARGO_MANIFEST_DIR", str(package))).resolve())
    assert {path.relative_to(REPOSITORY).parts[0] for path in needed} == copied
