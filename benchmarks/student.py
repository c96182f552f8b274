"""A student without a browser: a real Streamlit connection that edits, changes page and trains."""

import asyncio
import json
import random
import time
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from ui.contents import PAGES

THINKING = 1, 5  # seconds between two actions
TRAINING_STAY = 20  # seconds on the training page, before an edit or a look at another page


class Student:
    def __init__(self, address: str, number: int, trains: bool) -> None:
        self.address, self.mark, self.trains = address, f"s{number}x", trains
        self.random = random.Random(number)
        self.waits: list[float] = []  # for everything that the student did
        self.frames = self.sent = 0  # of training; events
        self.faults: list[str] = []
        self.page, self.drawn = "", set[str]()
        self.views: dict[str, dict[str, Any]] = {}
        self.widgets: dict[str, str] = {}  # ids, by label

    async def attend(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        await asyncio.sleep(self.random.uniform(0, 10))
        stream = f"{self.address.replace('http', 'ws')}/_stcore/stream"
        async with connect(
            stream, subprotocols=["streamlit"], max_size=None, proxy=None
        ) as self.socket:
            await self.rerun()
            await self.act({"do": "example", "key": "karate"})
            while time.monotonic() < end:
                await asyncio.sleep(self.random.uniform(*THINKING))
                await (self.edit() if self.random.random() < 0.7 else self.turn_page())
                if self.trains:
                    await self.train(min(end, time.monotonic() + TRAINING_STAY))

    async def edit(self) -> None:
        if "canvas" not in self.views:
            return await self.turn_page()
        names = [node["name"] for node in self.views["canvas"]["nodes"]]
        u, v = self.random.sample(names, 2)
        if len(self.drawn) >= 8:
            self.drawn.clear()
            return await self.act({"do": "example", "key": "karate"})
        if self.random.random() < 0.5:
            return await self.act({"do": "connect", "edge": [u, v]})
        self.drawn.add(name := f"{self.mark}{self.sent}")
        return await self.act({"do": "add", "node": name, "source": u, "at": [self.sent, 0]})

    async def turn_page(self, page: str = "") -> None:
        self.page = page or self.random.choice(list(PAGES))
        self.waits.append(await self.rerun())

    async def train(self, until: float) -> None:
        await self.turn_page("training")
        while time.monotonic() < until:
            if pause := self.views["end"]["pause"]:
                await asyncio.sleep(pause / 1000)
                await self.rerun({"do": "tick"})
                self.frames += 1
                continue
            for button in ("Reset", "Train"):
                await asyncio.sleep(self.random.uniform(*THINKING) / 2)
                self.waits.append(await self.rerun(button=button))

    async def act(self, event: dict[str, Any]) -> None:
        self.waits.append(await self.rerun(event))

    async def rerun(self, event: dict[str, Any] | None = None, button: str = "") -> float:
        request = BackMsg()
        request.rerun_script.page_name = "" if self.page == "home" else self.page
        widgets = request.rerun_script.widget_states.widgets
        if event:
            self.sent += 1
            message = {
                "session": self.views["channel"]["session"],
                "number": self.sent,  # each message has one event, so they share a number
                "done": self.sent - 1,
                "events": [{"number": self.sent, "event": event}],
            }
            widgets.add(id=self.widgets["channel"], json_value=json.dumps({"message": message}))
        if button:
            widgets.add(id=self.widgets[button], trigger_value=True)
        start, self.views = time.monotonic(), {}
        await self.socket.send(request.SerializeToString())
        while not self.read(ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), 120))):
            pass
        if "canvas" in self.views:
            marked = {node["name"] for node in self.views["canvas"]["nodes"] if "x" in node["name"]}
            if marked != self.drawn:
                self.faults.append(f"drew {sorted(self.drawn)} but sees {sorted(marked)}")
        return time.monotonic() - start

    def read(self, message: ForwardMsg) -> bool:
        """Whether the page is complete."""
        element = message.delta.new_element
        match element.WhichOneof("type"):
            case "exception":
                self.faults.append(element.exception.message)
            case "button":
                self.widgets[element.button.label] = element.button.id
            case "bidi_component":
                (view,) = json.loads(element.bidi_component.json)
                self.views.setdefault(view["kind"], view)
                self.widgets[view["kind"]] = element.bidi_component.id
                if 'role="alert"' in view.get("html", ""):
                    self.faults.append(view["html"][:200])
        finished = message.WhichOneof("type") == "script_finished"
        return finished and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
