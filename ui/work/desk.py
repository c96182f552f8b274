"""All that one user has open. Whatever they open goes beside their own work, never over it."""

import secrets
from dataclasses import dataclass, field

from gnn_core.experiment import Experiment
from ui.work.packed import Label, Packed, pack, unpack
from ui.work.scene import Scene
from ui.work.work import Work

MAX_LEFT = 4  # pieces of work held after they were left, until the device surely has them


@dataclass
class Progress:
    """A person's own answers. No link or file replaces them."""

    solved: set[str] = field(default_factory=set)
    answers: dict[str, tuple[str, Packed]] = field(default_factory=dict)  # with ids, by exercise


class Desk:
    def __init__(self, start: Scene, on_examples: bool = False, forgets: bool = False) -> None:
        self.start, self.on_examples = start, on_examples
        self.forgetting = secrets.token_hex(4) if forgets else None  # has the device wipe itself
        self.current = self.new_work()
        self.back: Work | None = None  # where Leave and “Back to your work” lead
        self.progress = Progress()
        self.left: dict[str, Packed] = {}  # by id, the latest last
        self.recent: dict[str, tuple[Label, float]] = {}  # the device's work, with its time

    def new_work(self, page: str | None = None) -> Work:
        work = Work(self.start, on_examples=self.on_examples)
        work.choose({"page": page or self.start.view.page})
        return work

    def open(self, work: Work) -> None:
        """The way back leads to the latest work of the user's own, and never to a lesson."""
        current, back = self.current, self.back
        if work is current:
            return
        from_link_to_link = current.origin == work.origin == "opened"
        has_own_work = back is not None and back.changed
        if current.lesson or (has_own_work and (from_link_to_link or not current.changed)):
            self.put_away(current)
        else:
            self.put_away(back)
            self.back = current
        self.current = work

    def open_saved(self, saved: Experiment) -> None:
        work = Work(Scene.of(saved), "opened", saved.lesson)
        if saved.set_aside:
            self.open(Work(Scene.of(saved.set_aside), "opened", changed=True))
        self.open(work)

    def go_back(self) -> None:
        self.put_away(self.current)
        self.current, self.back = self.back or self.new_work(), None

    def resume(self, id: str, packed: Packed | None) -> None:
        """Go on with earlier work. `packed` is the device's copy, if it has one."""
        if self.back and id == self.back.id:
            self.go_back()
        elif id != self.current.id and (packed := packed or self.left.get(id)):
            self.open(unpack(id, packed)[0])
            self.left.pop(id, None)
            self.current.choose({"projector": None})

    def answer_to(self, exercise: str) -> Work | None:
        if self.current.origin == "answer" and self.current.lesson == exercise:
            return self.current
        kept = self.progress.answers.get(exercise)
        return unpack(*kept)[0] if kept else None

    def put_away(self, work: Work | None) -> None:
        if work is not None and work.changed:
            self.left.pop(work.id, None)
            self.left[work.id] = packed = pack(work)
            if work.origin == "answer" and work.lesson:
                self.progress.answers[work.lesson] = work.id, packed

    def keep_drawing(self) -> None:
        """Before something replaces all that the user made: Undo does not outlast a reload."""
        if self.current.handmade:
            self.put_away(Work(self.current.scene, changed=True, handmade=True))

    @property
    def untouched(self) -> bool:
        return self.current.origin == "new" and not self.current.changed and self.back is None
