// What a narrow screen needs beyond style/phone.css.

import { until } from "./reconnect.js";

const SCROLLING = ".view :is(.figure, .card)";

/** Say on which sides a picture goes on beyond its frame. */
function markOverflow(frame) {
  const rest = getComputedStyle(frame).overflowX === "auto" ? frame.scrollWidth - frame.clientWidth : 0;
  frame.classList.toggle("more-left", rest > 2 && frame.scrollLeft > 2);
  frame.classList.toggle("more-right", frame.scrollLeft < rest - 2);
}

let marking = 0;

export function markOverflows() {
  cancelAnimationFrame(marking);
  marking = requestAnimationFrame(() => document.querySelectorAll(SCROLLING).forEach(markOverflow));
}

let holding = 0;

/** An edit may change the height of what is above a canvas, which must stay under the finger. */
export function holdStill(element) {
  const topOf = () => element.getBoundingClientRect().top;
  const [main, top] = [element.closest("[data-testid=stMain]"), topOf()];
  const hold = () => {
    if (!element.isConnected) return;
    main.scrollTop += topOf() - top;
    if (!sketchpad.isDone()) holding = requestAnimationFrame(hold);
  };
  cancelAnimationFrame(holding);
  holding = requestAnimationFrame(hold);
}

/** What Check says may be below the canvases. */
async function revealFeedback() {
  const { runs } = sketchpad;
  await until(() => sketchpad.runs > runs && sketchpad.isDone());
  document.querySelector(".feedback")?.scrollIntoView({ block: "nearest" });
}

// The user's own scrolling, or a turn to something else, ends the hold.
for (const name of ["wheel", "pointercancel", "keydown", "pointerdown"]) {
  const ends = ({ target }) => ["wheel", "pointercancel"].includes(name) || !target.closest(".sketch");
  addEventListener(name, (event) => ends(event) && cancelAnimationFrame(holding), { capture: true, passive: true });
}
addEventListener("resize", markOverflows);
addEventListener("scroll", ({ target }) => target.matches?.(SCROLLING) && markOverflow(target), true);
addEventListener("click", ({ target }) => {
  if (target.closest("[data-testid=stSidebarNavLink]")) document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click();
  if (target.closest(".st-key-heading [kind=primary]")) revealFeedback();
});
