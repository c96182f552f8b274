"""Records the README's animation from the real app: `python -m tools.animation`."""

import io

from PIL import Image, ImageDraw
from playwright.sync_api import sync_playwright

from tests.browser.driver import ROOT, User, launch, serve

TARGET = ROOT / "docs" / "animation.gif"
WINDOW, SIZE = (1366, 740), (1092, 592)
MOST_BYTES = 2_000_000
FRAME_MS, PACE = 80, 1.4
POINTED = """() => {
    const { right, bottom } = document.querySelector("[data-is]:hover").getBoundingClientRect();
    return [right - 6, bottom - 5];
}"""


class Film:
    def __init__(self, user: User) -> None:
        self.user = user
        self.frames: list[Image.Image] = []
        self.durations: list[int] = []

    def shoot(self, ms: int, pointer: tuple[float, float] | None = None) -> None:
        frame = Image.open(io.BytesIO(self.user.page.screenshot())).convert("RGB")
        if pointer:  # screenshots leave it out
            x, y = pointer
            tip = [(x, y), (x, y + 24), (x + 7, y + 18), (x + 17, y + 17)]
            ImageDraw.Draw(frame).polygon(tip, fill="black", outline="white")
        self.frames.append(frame.resize(SIZE, Image.Resampling.LANCZOS))
        self.durations.append(ms)

    def hold(self, ms: int) -> None:
        """The page at rest, with nothing pointed at."""
        self.user.page.mouse.move(0, 0)
        self.user.page.evaluate("document.activeElement.blur()")
        self.user.settle().page.wait_for_timeout(1000)  # changed values blink first
        self.shoot(ms)

    def play(self) -> None:
        """On a clock of our own, so that no frame is lost while a screenshot is taken."""
        page = self.user.scrub(0).page
        page.clock.install(time=0)
        page.clock.pause_at(1)
        page.locator("[data-do=play]").dispatch_event("click")
        self.shoot(900)
        while page.get_by_role("button", name="Pause").is_visible():
            page.clock.run_for(round(FRAME_MS * PACE))
            self.shoot(FRAME_MS)
        page.clock.resume()
        self.hold(1500)

    def connect(self, start: str, end: str, steps: int = 6) -> None:
        mouse, (x0, y0), (x1, y1) = self.user.page.mouse, self.user.spot(start), self.user.spot(end)
        mouse.move(x0, y0)
        mouse.down()
        for step in range(steps + 1):
            point = x0 + (x1 - x0) * step / steps, y0 + (y1 - y0) * step / steps
            mouse.move(*point)
            self.shoot(110 if 0 < step < steps else 350, point)
        mouse.up()

    def save(self) -> None:
        # With one palette and no dithering, a frame stores only what has changed.
        width, height = SIZE
        tops = range(0, height * len(self.frames), height)
        strip = Image.new("RGB", (width, tops.stop))
        for top, frame in zip(tops, self.frames, strict=True):
            strip.paste(frame, (0, top))
        strip = strip.quantize(255, Image.Quantize.MEDIANCUT)
        first, *rest = (strip.crop((0, top, width, top + height)) for top in tops)
        first.save(TARGET, save_all=True, append_images=rest, duration=self.durations, loop=0)


def record(user: User) -> Film:
    film = Film(user.open())
    film.play()
    user.page.locator(".overview [data-is='h2.2']").first.hover()
    film.shoot(2200, user.page.evaluate(POINTED))
    user.tool("Draw")
    film.connect("3", "2")
    film.hold(2600)
    return film


def main() -> None:
    with sync_playwright() as playwright, serve() as address:
        film = record(User(launch(playwright), address, *WINDOW, reduced_motion="no-preference"))
    film.save()
    size = TARGET.stat().st_size
    print(f"{TARGET.relative_to(ROOT)}: {len(film.frames)} frames, {size:,} bytes")
    if size > MOST_BYTES:
        raise SystemExit(f"That is over {MOST_BYTES:,} bytes. Record fewer frames.")


if __name__ == "__main__":
    main()
