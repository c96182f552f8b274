"""One pass through drawing, training, keeping and sharing in a second engine.

Playwright needs its own build of Firefox, so Mozilla's Marionette drives the installed one.
"""

import io
import os
import shutil
import socket
from base64 import b64decode

import numpy as np
import pytest
from driver import DONE, free_port
from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette
from PIL import Image


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def evaluate(self, expression, *arguments):
        return self.driver.execute_script(f"return {expression}", arguments, sandbox=None)

    def settle(self, after_run=0):
        done = f"Boolean(({DONE})(arguments[0]))"
        Wait(self.driver, timeout=60).until(lambda _: self.evaluate(done, after_run))
        assert not self.driver.find_elements(By.CSS_SELECTOR, "[data-testid=stException]")
        return self

    def do(self, action):
        runs = self.evaluate("sketchpad.runs")
        action()
        return self.settle(runs)

    def visit(self, address, new_tab=False):
        if new_tab:
            self.driver.switch_to_window(self.driver.open("tab", focus=True)["handle"])
        self.driver.navigate(address)
        return self.settle()

    def button(self, name):
        return self.driver.find_element(By.XPATH, f"//button[contains(., '{name}')]")

    def press(self, name):
        return self.do(self.button(name).click)

    def box(self, label):
        box = self.driver.find_element(By.CSS_SELECTOR, f"input[aria-label={label}]")
        return box.get_property("value")

    def saved_png(self, selector):
        """The file goes to the test instead of the disk."""
        self.evaluate(
            """void (URL.createObjectURL = (file) => {
                const reader = new FileReader();
                reader.onload = () => (window.saved = reader.result.split(",")[1]);
                reader.readAsDataURL(file);
                throw new Error("Kept from the disk.");
            })"""
        )
        self.evaluate("document.querySelector(arguments[0]).click()", f"{selector} + * button")
        saved = Wait(self.driver, timeout=60).until(lambda _: self.evaluate("window.saved"))
        return Image.open(io.BytesIO(b64decode(saved))).convert("RGB")

    def connect(self, *names):
        self.button("Draw").click()
        start, end = self.evaluate(
            """arguments[0].map((name) => {
                const sketch = document.querySelector(".sketch"), {network} = sketch.view;
                const box = sketch.querySelector(".surface").getBoundingClientRect();
                const {x, y} = network.canvasToDOM(network.getPosition(`node ${name}`));
                return [Math.round(box.x + x), Math.round(box.y + y)];
            })""",
            names,
        )
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(*start).pointer_down().pointer_move(*end, duration=100).pointer_up()
        return self.do(mouse.perform)


@pytest.fixture
def firefox():
    if (path := shutil.which("firefox-esr") or shutil.which("firefox")) is None:
        required = os.environ.get("GNN_SKETCHPAD_REQUIRE_BROWSER")
        (pytest.fail if required else pytest.skip)("No Firefox found.")
    with socket.socket() as nowhere:  # Firefox's own background requests end here
        nowhere.bind(("127.0.0.1", 0))
        preferences = {"network.proxy.type": 1}
        for kind in ("http", "ssl"):
            preferences[f"network.proxy.{kind}"] = "127.0.0.1"
            preferences[f"network.proxy.{kind}_port"] = nowhere.getsockname()[1]
        driver = Marionette(
            port=free_port(), bin=path, headless=True, prefs=preferences, gecko_log=os.devnull
        )
        driver.start_session()
        driver.set_window_rect(width=1366, height=900)
        yield Firefox(driver)
        driver.cleanup()


def test_work_is_drawn_trained_kept_and_shared(firefox, server):
    assert (edges := firefox.visit(f"{server}/training").connect("1", "3").box("Edges")).endswith(
        "1-3"
    )
    firefox.press("Step").driver.refresh()
    assert "1 of 200 trained" in firefox.settle().evaluate("document.body.innerText")
    link = firefox.press("Share").box("Link")
    assert firefox.visit(server, new_tab=True).press("Continue").box("Edges") == edges
    assert firefox.visit(link, new_tab=True).box("Edges") == edges

    # A table's PNG has its last row, and where the screen has it.
    height = firefox.visit(f"{server}/trees").evaluate(
        """(() => {
            const picture = document.querySelector(".arithmetic");
            const cell = [...picture.querySelectorAll(".numbers td")].at(-1);
            cell.style.background = "#f0f";
            const [whole, part] = [picture, cell].map((each) => each.getBoundingClientRect());
            return [part.top, part.bottom].map((y) => (y - whole.top + 16) / (whole.width + 32));
        })()"""
    )
    image = np.asarray(firefox.saved_png(".arithmetic"))
    rows = np.flatnonzero((image == (255, 0, 255)).all(axis=2).any(axis=1))
    assert [*rows[:1], *rows[-1:]] == pytest.approx([1920 * share for share in height], abs=6)
