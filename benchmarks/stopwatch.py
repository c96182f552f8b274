"""Times an action in the browser, from the input event to the frame that shows its result."""

from collections.abc import Callable

from tests.browser.driver import User

# Not the driver's DONE, which also waits for the browser to store the work: that paints nothing.
IDLE = """() => document.querySelector('[data-test-script-state="notRunning"]')
    && document.querySelector('.sketch canvas, .answer')
    && !document.querySelector('[aria-busy="true"], .restoring')"""

# The clock stops at the first frame after the server has run and `done` holds.
_START = """(trigger) => {
    const app = document.querySelector("[data-test-script-state]");
    const runs = window.sketchpad?.runs; // the plain app has no such count
    let ran = false;
    const watcher = new MutationObserver(() => ((ran = true), watcher.disconnect()));
    watcher.observe(app, { attributeFilter: ["data-test-script-state"] });
    // A run can be so quick that the page never shows it as running.
    for (const view of document.querySelectorAll(".view .stack"))
        watcher.observe(view, { childList: true });
    window.repainted = new Promise((resolve) => addEventListener(trigger, ({ timeStamp }) => {
        const check = () => (ran || window.sketchpad?.runs > runs) && (DONE)()
            ? requestAnimationFrame(() => resolve(performance.now() - timeStamp))
            : performance.now() - timeStamp < 30000 ? setTimeout(check, 2) : resolve(Infinity);
        setTimeout(check, 2);
    }, { once: true, capture: true }));
}"""


def timed(
    user: User, action: Callable[[], object], trigger: str = "pointerup", done: str = IDLE
) -> float:
    user.page.evaluate(_START.replace("DONE", done), trigger)
    action()
    return user.page.evaluate("window.repainted")
