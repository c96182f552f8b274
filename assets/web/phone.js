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

/** What Check says may be below the canvases. */
async function revealFeedback() {
  const { runs } = sketchpad;
  await until(() => sketchpad.runs > runs && sketchpad.isDone());
  document.querySelector(".feedback")?.scrollIntoView({ block: "nearest" });
}

addEventListener("resize", markOverflows);
addEventListener("scroll", ({ target }) => target.matches?.(SCROLLING) && markOverflow(target), true);
addEventListener("click", ({ target }) => {
  if (target.closest("[data-testid=stSidebarNavLink]")) document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click();
  if (target.closest(".st-key-heading [kind=primary]")) revealFeedback();
});
