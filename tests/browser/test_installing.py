"""The built wheel, installed outside the checkout, serves the whole app."""

import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest
from driver import ROOT, serve
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A new environment with only our wheel in it. It borrows the dependencies, to save minutes."""
    folder = tmp_path_factory.mktemp("installed")
    run = [sys.executable, "-m"]
    subprocess.run(
        [*run, "build", "--no-isolation", "-o", folder, ROOT], check=True, capture_output=True
    )
    subprocess.run([*run, "venv", "--without-pip", folder / "env"], check=True)
    (wheel,), python = folder.glob("*.whl"), folder / "env" / "bin" / "python"
    subprocess.run(
        [*run, "pip", "--python", python, "install", "-q", "--no-deps", "--no-index", wheel],
        check=True,
    )
    (packages,) = folder.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return folder


def command(folder, *arguments):
    return subprocess.run(
        [folder / "env/bin/gnn-sketchpad", *arguments], capture_output=True, text=True, cwd=folder
    )


def test_the_wheel_serves_a_file_behind_a_proxy_path(installed, new_user, monkeypatch):
    (wheel,) = installed.glob("*.whl")
    tops = {Path(name).parts[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == {"gnn_core"}
    version = wheel.name.split("-")[1]
    assert command(installed, "--version").stdout.strip() == version
    missing = command(installed, "nowhere.csv")
    assert (
        missing.returncode == 2
        and "Cannot read" in missing.stderr
        and "Traceback" not in missing.stderr
    )

    (installed / "mine.csv").write_text("source,target\na,b\nb,c\n")
    monkeypatch.setenv("STREAMLIT_SERVER_BASE_URL_PATH", "class/gnn")
    with serve(
        [installed / "env/bin/gnn-sketchpad", "mine.csv"], cwd=installed, path="/class/gnn"
    ) as address:
        user = new_user(address).open("embeddings")
        assert user.edges() == "a-b b-c"
        expect(user.answer).to_contain_text("3 nodes have 2 different vectors")
        expect(user.page.locator(".points > g")).to_have_count(2)
        assert (
            user.go("Course").press("Start the course").press("Leave").go("Home").edges()
            == "a-b b-c"
        )
