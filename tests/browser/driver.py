"""Starts the app and drives it in Chromium, for the browser tests and the benchmarks."""

import copy
import os
import re
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from ui.contents import PAGES, SECTIONS

ROOT = Path(__file__).resolve().parents[2]
CANVAS_PAGES = [title for name, title in PAGES.items() if name not in ("course", "finder")]
# These pages may open without a canvas, and have one in another view.
CANVAS_VIEWS = {
    "GIN": ("View", "GIN beside WL"),
    "Pooling": ("Pool", "Your graph"),
    "Experiments": ("Experiment", "Over-squashing"),
}
CHROMIUM_NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"]
MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
TRAIN = re.compile("Train$")  # after its icon

expect.set_options(timeout=15_000)

# The page itself says when it has drawn all that its last run sent, and has nothing left to send.
DONE = """(runs) => document.querySelector('[data-testid=stException]')
    || (window.sketchpad?.runs > runs && sketchpad.isDone()
        && document.querySelector('[data-test-script-state="notRunning"]'))"""


def find_chromium():
    names = [os.environ.get("GNN_SKETCHPAD_CHROMIUM", ""), *CHROMIUM_NAMES, MAC_CHROME]
    return next(filter(None, map(shutil.which, names)), None)


def launch(playwright):
    # 3-D charts need WebGL, which a machine without a graphics card has only in software.
    return playwright.chromium.launch(
        executable_path=find_chromium(), args=["--enable-unsafe-swiftshader"]
    )


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serve(command=None, port=None, cwd=ROOT, path="", script="app.py", variables=None):
    """Yields the address of a new server. `command` is what comes before `--port`."""
    port = port or free_port()
    command = command or [sys.executable, "-m", "streamlit", "run", script]
    environment = {
        **os.environ,
        "STREAMLIT_SERVER_HEADLESS": "true",
        "STREAMLIT_BROWSER_GATHER_USAGE_STATS": "false",
        "STREAMLIT_LOGGER_LEVEL": "warning",
        **(variables or {}),
    }
    if "run" in command:
        options = [f"--server.port={port}", "--server.address=127.0.0.1"]
    else:
        options = [f"--port={port}"]
    process = subprocess.Popen(
        [*command, *options], cwd=cwd, env=environment, stdout=subprocess.DEVNULL
    )
    address = f"http://127.0.0.1:{port}{path}"
    try:
        wait_until_up(address, process)
        yield address
    finally:
        process.terminate()
        process.wait()


def wait_until_up(address, process):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(1200):
        try:
            direct.open(f"{address}/_stcore/health").close()
            return
        except OSError:
            assert process.poll() is None, "The server stopped while starting."
            time.sleep(0.05)
    raise TimeoutError("The server did not start.")


class User:
    """One person with one browser tab."""

    def __init__(self, browser, address, width=1366, height=768, **options):
        self.address = address
        options = {"reduced_motion": "reduce", **options}  # a film that plays keeps a core busy
        self.context = browser.new_context(viewport={"width": width, "height": height}, **options)
        self.requests, self.errors = [], []
        self.use(self.context.new_page())

    def use(self, page):
        self.page = page
        self.page.set_default_timeout(20_000)
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))

    def open(self, path=""):
        self.page.goto(f"{self.address}/{path}")
        return self.settle()

    def settle(self, after_run=0):
        """Wait until the page is done, and check that nothing broke."""
        self.page.wait_for_function(DONE, arg=after_run, timeout=60_000)
        crashes = self.page.get_by_test_id("stException").all_inner_texts()
        assert not crashes, crashes[0]
        assert not self.errors, self.errors
        return self

    def do(self, action):
        """Do something that makes the page run, and wait for that run."""
        runs = self.page.evaluate("sketchpad.runs")
        action()
        return self.settle(runs)

    def reload(self):
        self.page.reload()
        return self.settle()

    def visit(self, address):
        self.page.goto(address)
        return self.settle()

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})
        # The page learns of its new size at the end of the next frame.
        self.page.evaluate(
            "async () => { for (const _ of [1, 2]) await new Promise(requestAnimationFrame) }"
        )
        return self.settle()

    def new_tab(self):
        """Another tab of the same browser."""
        tab = copy.copy(self)
        tab.use(self.context.new_page())
        return tab

    def link_to(self, title):
        section = next(name for name, pages in SECTIONS.items() if title in pages.values())
        header = self.page.get_by_test_id("stHeader")
        if section:
            header.get_by_text(section).filter(visible=True).first.click()
        role = "menuitem" if section else "link"
        return self.page.get_by_role(role, name=title, exact=True).first

    def go(self, title):
        self.do(self.link_to(title).click)
        expect(self.page).to_have_title(f"{title} · GNN Sketchpad")
        return self.settle()  # the run that ended first may have been the last page's

    def ties(self):
        """Go to where the headline says which nodes tie."""
        return self.go("Computation trees").choose("View", "Ties")

    def go_to_canvas(self, title):
        self.go(title)
        return self.choose(*CANVAS_VIEWS[title]) if title in CANVAS_VIEWS else self

    def button(self, name, nth=0):
        kinds = (self.page.get_by_role(role, name=name) for role in ("button", "radio"))
        return next(kinds).or_(next(kinds)).nth(nth)

    def press(self, name, nth=0):
        return self.do(self.button(name, nth).click)

    def choose(self, label, option):
        """Pick from a row of options, or from a drop-down list."""
        group = self.page.get_by_role("radiogroup", name=label, exact=True)
        menu = self.page.get_by_role("combobox", name=label).first
        expect(group.or_(menu).first).to_be_visible()
        if group.count():
            radio = group.get_by_role("radio", name=str(option), exact=True)
            return self if radio.is_checked() else self.do(radio.click)
        if menu.input_value() == str(option):
            return self
        menu.click()
        return self.do(self.page.get_by_role("option", name=str(option), exact=True).click)

    def type(self, label, text, nth=0):
        box = self.page.get_by_label(label, exact=True).and_(self.page.locator("input")).nth(nth)
        if box.input_value() == str(text):
            return self
        box.fill(str(text))
        return self.do(lambda: box.press("Enter"))

    def slide(self, label, key):
        return self.do(lambda: self.page.get_by_role("slider", name=label).press(key))

    def scrub(self, position):
        """Drag a film's slider. The server hears nothing of it, so there is nothing to wait for."""
        self.page.locator(".transport input").evaluate(
            """(slider, position) => {
                slider.value = position;
                slider.dispatchEvent(new Event("input", { bubbles: true }));
            }""",
            position,
        )
        return self

    def toggle(self, label, nth=0):
        return self.do(self.page.get_by_text(label, exact=True).nth(nth).click)

    def gallery(self, title, nth=0):
        tiles = self.press("Gallery", nth).page.locator(".gallery")
        self.do(tiles.get_by_role("button", name=title, exact=True).click)
        expect(self.page.get_by_role("dialog")).to_have_count(0)
        return self.settle()

    def paste_smiles(self, text, nth=0):
        return self.press("SMILES", nth).type("Paste a molecule as SMILES", text)

    def upload(self, name, data, close=True):
        self.press("Upload").attach(name, data)
        return self.accept() if close else self

    def accept(self):
        # By its text too, because the arrow of every drop-down list is also named “Open”.
        buttons = self.page.get_by_role("dialog").get_by_role("button", name="Open", exact=True)
        self.do(buttons.filter(has_text="Open").click)
        expect(self.page.get_by_role("dialog")).to_have_count(0)
        return self.settle()

    def attach(self, name, data, nth=0):
        content = data.encode() if isinstance(data, str) else data
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        chooser = self.page.get_by_role("dialog").locator("input[type=file]").nth(nth)
        return self.do(lambda: chooser.set_input_files(file))

    def train(self):
        self.page.get_by_role("button", name=TRAIN).click()
        return self.finish_playing()

    def finish_playing(self):
        expect(self.page.get_by_role("button", name=TRAIN)).to_be_disabled(timeout=90_000)
        return self.settle()

    def escape(self):
        return self.do(lambda: self.page.keyboard.press("Escape"))

    def share(self, name="Link"):
        """A link or the code to embed, from the Share dialog, which stays open."""
        if not self.page.get_by_role("dialog").count():
            self.press("Share")
        return self.page.get_by_label(name, exact=True).input_value()

    def download(self, name):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=name).first.click()
        return download.value.path().read_bytes()

    # The canvas. These do not wait, so that a test can edit faster than the server answers.

    def sketch(self, slot="graph"):
        return self.page.locator(f".sketch[data-slot={slot}]")

    def tool(self, name, slot="graph"):
        self.sketch(slot).get_by_role("button", name=name, exact=True).click()
        return self

    def spot(self, where, slot="graph"):
        """The screen position of a node, by name, or of a pair of fractions of the canvas."""
        box = self.sketch(slot).locator(".surface").bounding_box()
        if not isinstance(where, str):
            return box["x"] + where[0] * box["width"], box["y"] + where[1] * box["height"]
        point = self.sketch(slot).evaluate(
            """({view: {network}}, name) =>
                network.canvasToDOM(network.getPosition(`node ${name}`))""",
            where,
        )
        return box["x"] + point["x"], box["y"] + point["y"]

    def click_edge(self, u, v, slot="graph", **options):
        (x1, y1), (x2, y2) = self.spot(u, slot), self.spot(v, slot)
        self.page.mouse.click((x1 + x2) / 2, (y1 + y2) / 2, **options)
        return self

    def click(self, where, slot="graph"):
        self.page.mouse.click(*self.spot(where, slot))
        return self

    def drag(self, start, end, slot="graph"):
        start, end = self.spot(start, slot), self.spot(end, slot)
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=4)
        self.page.mouse.up()
        return self

    def nodes(self, slot="graph"):
        """What the canvas draws for each node, by name."""
        drawn = self.sketch(slot).evaluate("({view}) => [...view.nodes.values()]")
        return {node["name"]: node for node in drawn}

    def lines(self, slot="graph"):
        """How the canvas draws each edge, by its ends, as in "a-b"."""
        drawn = self.sketch(slot).evaluate(
            "({view}) => view.edges.map((edge) => ({...view.values.get(edge.id), ...edge}))"
        )
        return {"-".join(line["ends"]): line for line in drawn}

    def edge_labels(self, slot="graph"):
        """Those that the canvas has found room for."""
        return sorted(
            self.sketch(slot).evaluate("({view}) => (view.network.redraw(), view.labels)")
        )

    def edges(self, nth=0):
        return self.page.get_by_role("textbox", name="Edges").nth(nth).input_value()

    @property
    def answer(self):
        return self.page.get_by_test_id("stMain").locator(".answer").first
