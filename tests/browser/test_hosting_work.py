"""Work and links wherever the app is hosted, and while its server is out of reach."""

import json
import socket
import threading
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from driver import free_port, serve
from playwright.sync_api import expect


class Cable:
    """It passes bytes between a browser and a server, until it is cut."""

    def __init__(self, server):
        self.listener, self.ends, self.is_cut = socket.create_server(("127.0.0.1", 0)), [], False
        self.address = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self.accept, args=[urlsplit(server).port], daemon=True).start()

    def accept(self, port):
        while near := self.listener.accept()[0]:
            if self.is_cut:
                near.close()
                continue
            self.ends += (pair := [near, socket.create_connection(("127.0.0.1", port))])
            for ends in (pair, pair[::-1]):
                threading.Thread(target=self.carry, args=ends, daemon=True).start()

    def carry(self, source, target):
        with suppress(OSError):
            while data := source.recv(65536):
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)

    @contextmanager
    def cut(self):
        self.is_cut = True
        for end in self.ends:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
        yield
        self.is_cut = False


def test_what_is_done_while_the_connection_is_cut_arrives_once(new_user, server):
    cable = Cable(server)
    user = new_user(cable.address).open().type("Edges", "a-b b-c c-d")
    with cable.cut():
        expect(user.page.locator("body.reconnecting")).to_have_count(1)
        user.tool("Draw").drag("a", "c")
    assert user.settle().edges() == "a-b b-c c-d a-c"
    assert user.tool("Undo").settle().edges() == "a-b b-c c-d"
    assert user.type("Edges", "x-y").reload().edges() == "x-y"


def test_the_first_action_after_a_restart_counts(new_user):
    with serve(port=(port := free_port())) as address:
        typist, clicker, saver = (new_user(address).open().type("Edges", "a-b") for _ in range(3))
        clicker.go("Training").type("Edges", "a-b b-c c-d d-e").press("Step")
        saver.press("Share")
        box = typist.page.get_by_role("textbox", name="Edges")
        box.fill("a-b b-c")  # and the server stops before Enter
    with serve(port=port):
        box.press("Enter")
        clicker.button("Step").click()
        with saver.page.expect_download(lambda download: not download.failure()) as saved:
            saver.button("Save the experiment").click()
        assert json.loads(saved.value.path().read_bytes())["graph"]["names"] == ["a", "b"]
        assert list(typist.settle().nodes()) == ["a", "b", "c"]
        expect(clicker.settle().page.get_by_text("2 of 200 trained")).to_be_visible()


def test_links_work_under_a_base_path_that_ends_in_a_pages_name(new_user, monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_BASE_URL_PATH", "gnn-course")
    with serve(path="/gnn-course") as address:
        user = new_user(address).open().type("Edges", "a-b")
        assert (link := user.share()).startswith(f"{address}/?s=")
        assert new_user(address).visit(link).edges() == "a-b"
        tiles = user.escape().go("Course").page.locator("a[data-event]")
        tile = tiles.nth(1).get_attribute("href")
        assert tile == f"{address}/?lesson=trees"
        expect(new_user(address).visit(tile).page.locator("h1")).to_contain_text("Step 2")


def test_two_embeds_on_another_origin_keep_apart_and_store_nothing(new_user, tmp_path):
    teacher, frames = new_user().open(), []
    for edges in ("a-b", "x-y y-z"):
        teacher.type("Edges", edges).press("Share").page.get_by_role(
            "tab", name="Projector"
        ).click()
        frames.append(teacher.share("Code to embed"))
        teacher.escape()
    (tmp_path / "index.html").write_text("".join(frames), "utf-8")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        page = new_user(height=1700).page
        page.goto(f"http://127.0.0.1:{site.server_port}/")
        for _ in ("as it opens", "after a reload"):
            for frame, size in zip(page.main_frame.child_frames, (2, 3), strict=True):
                frame.wait_for_function("window.sketchpad?.runs && sketchpad.isDone()")
                expect(frame.get_by_role("button", name="Undo")).to_be_disabled()
                frame.locator(".sketch .surface").press("Control+z")
                frame.wait_for_function("sketchpad.isDone()")
                expect(frame.locator(".sketch")).to_contain_text(f"{size} nodes")
                expect(frame.get_by_role("button", name="Gallery")).to_have_count(0)
                assert not frame.evaluate("Object.keys(sessionStorage).join()").count("sketchpad")
                assert frame.evaluate("indexedDB.databases()") == []
            page.reload()
        site.shutdown()


def test_copy_works_by_keyboard_without_the_clipboard_that_needs_https(new_user):
    user = new_user()
    user.context.add_init_script("delete Navigator.prototype.clipboard")
    link = user.open().share()
    user.page.get_by_label("Link", exact=True).focus()
    user.page.keyboard.press("Tab"), user.page.keyboard.press("Enter")
    expect(user.button("Copy: Link")).to_have_text("Copied")
    user.escape().page.get_by_role("textbox", name="Edges").fill("")
    user.page.keyboard.press("Control+v")
    assert user.edges() == link
