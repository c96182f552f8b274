"""A browser tab without a browser: the real pages, and a stand-in for the device's storage."""

import json
import re

from markupsafe import Markup
from streamlit.testing.v1 import AppTest

from ui import ROOT
from ui.contents import page_file
from ui.work.desk import Desk
from ui.work.state import Sketch

# As text, because AppTest would run a page beside app.py directly, and not through it.
APP = (ROOT / "app.py").read_text()


class Shelf:
    """What outlasts a tab."""

    def __init__(self):
        self.works, self.solved = {}, set()  # the latest work last


class Tab:
    def __init__(self, shelf=None, on_examples=False, **query):
        """Unless it is `on_examples`, as a real visitor is, every page has the five nodes."""
        self.shelf, self.open, self.held = shelf or Shelf(), None, {}
        self.on_examples = on_examples
        self.connect(query)

    def connect(self, query=None, page="home", **waiting):
        """Start a session."""
        self.app, self.posted = AppTest.from_string(APP, default_timeout=60), 0
        if not self.on_examples:
            self.app.session_state["sketch"] = sketch = Sketch()
            sketch.desk = Desk(sketch.desk.start)
        self.app.query_params.update(query or {})
        self.app.run()
        works = self.shelf.works | self.held
        labels = {id: work["label"] for id, work in works.items()}
        greeting = {
            "tab": self.open,
            "works": works,
            "answers": {
                label["lesson"]: id
                for id, label in labels.items()
                if label["origin"] == "answer" and label["changed"]
            },
            "solved": sorted(self.shelf.solved),
            "recent": [
                {"id": id, "label": labels[id], "time": time}
                for time, id in enumerate(self.shelf.works)
            ],
            "resumed": not query,
        }
        if not query:
            self.app.switch_page(page_file(page))
        return self.post(greeting=greeting, **waiting)

    def reload(self):
        return self.connect(page=self.sketch.view.page)

    def restart(self, **event):
        """The server restarts, and the user acts before the page knows."""
        done = self.sketch.connection.acknowledged
        events = [{"number": done + 1, "event": event}]
        return self.connect(page=self.sketch.view.page, done=done, events=events)

    def follow(self, **query):
        return self.connect(query)

    def post(self, **message):
        self.posted += 1
        message |= {"session": self.sketch.connection.session, "number": self.posted}
        self.app.session_state["channel"] = {"message": message}
        return self.run()

    def send(self, do, **event):
        number, key = self.sketch.connection.acknowledged + 1, event.get("key")
        fetched = {key: self.shelf.works[key]} if do == "resume" else {}
        return self.post(events=[{"number": number, "event": {"do": do, **event}}], fetched=fetched)

    def run(self):
        self.app.run()
        assert not self.app.exception, self.app.exception[0].message
        self.app.switch_page(page_file(self.sketch.view.page))  # as the address would follow
        update = next(view for view in self.views if view["kind"] == "channel")
        return self if self.keep(update) else self.post(missing=True)

    def keep(self, update):
        texts = dict(field for work in self.held.values() for field in work["fields"].values())
        for field in (f for work in update["works"].values() for f in work["fields"].values()):
            field[1] = field[1] or texts.get(field[0])
            if not field[1]:
                return False
        self.open, self.held = update["tab"], update["works"]
        for id, work in self.held.items():
            if work["label"]["changed"] and work != self.shelf.works.get(id):
                self.shelf.works.pop(id, None)
                self.shelf.works[id] = work
        self.shelf.solved.update(update["solved"])
        return True

    @property
    def sketch(self):
        return self.app.session_state["sketch"]

    @property
    def views(self):
        return [json.loads(view.proto.json)[0] for view in self.app.get("bidi_component")]

    @property
    def html(self):
        return "".join(view.get("html", "") for view in self.views)

    @property
    def answers(self):
        """The page's headlines, as plain text."""
        found = re.findall(r'<p class="answer">(.*?)</p>', self.html, flags=re.DOTALL)
        return [Markup(each).striptags() for each in found]

    @property
    def buttons(self):
        return {button.label: button for button in self.app.button if not button.disabled}

    @property
    def controls(self):
        kinds = "selectbox", "button_group", "slider", "toggle", "text_input"
        return {each.label: each for kind in kinds for each in reversed(self.app.get(kind))}

    def go(self, page):
        self.app.switch_page(page_file(page))
        return self.run()

    def press(self, label):
        self.buttons[label].click()
        return self.run()

    def set(self, label, value):
        self.controls[label].set_value(value)
        return self.run()

    def show(self, page, choices=None, **graphs):
        """Put graphs on the canvases and make choices, all in one run."""
        self.sketch.load(None, **graphs)
        self.sketch.choose(choices or {})
        return self.go(page)

    def choose(self, changes):
        return self.send("set", changes=changes)

    def train(self, epochs):
        self.choose({"recipe.epochs": epochs}).go("training").press("Train")
        while self.sketch.screen.playing:
            self.sketch.screen.playing.what.last_frame = -1e9  # nobody is watching, so hurry
            self.send("tick")
        return self
