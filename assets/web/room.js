// Fits the page to the window: the canvas takes the height that is left, and the answer's pictures
// give up some of their size so that it ends above the fold. style/room.css applies the results.

const BASE = 15; // pixels in a rem, in the window that sizes are written for
const PHONE = 640;
const WIDEST_CONTROL = 400;
const LEAST_FIT = 0.64; // below which labels are too small to read
const LEAST_FOR_WORDS = 0.76; // a picture gives up less for what is written under it
const MOST_FIT = 1.4;
const SLACK = 0.04; // a picture does not grow for less, or it would twitch on every edit
const MARGIN = 10; // under the last thing
const FOLDED = 46; // for "How it works"
const SETTLING_MS = 1500; // Streamlit loads some controls after the run has ended
const CHART = ".chart-frame:not([hidden])";

const root = document.documentElement;
const find = (selector) => document.querySelector(selector);
let [fit, growsUntil, frame] = [1, 0, 0];

/** How much larger than written everything is: 1 on a laptop, more on a monitor or a projector. */
export const magnification = () => parseFloat(getComputedStyle(root).fontSize) / BASE;

export const isFitted = () => !frame;

/** Pictures grow only after a run or a resize, so that a film's changing words cannot pump them. */
export function refit(growing = false) {
  if (growing) growsUntil = performance.now() + SETTLING_MS;
  frame ||= requestAnimationFrame(measure);
}

const resizing = new ResizeObserver(() => refit());
let watched = [];

function watch(parts) {
  for (const part of watched) if (!parts.includes(part)) resizing.unobserve(part);
  for (const part of parts) if (!watched.includes(part)) resizing.observe(part);
  watched = parts;
}

function measure() {
  const [main, room, scale] = [find("[data-testid=stMain]"), find(".st-key-room"), magnification()];
  frame = 0;
  root.style.setProperty("--magnification", scale);
  watch([room, find(".st-key-lesson"), find(".st-key-editor-graph"), find(".sketch")].filter(Boolean));
  if (!room || innerWidth <= PHONE) return;
  const fold = () => innerHeight - main.scrollTop - MARGIN * scale;
  fitCanvas(fold());
  fitAnswer(room, fold, scale, performance.now() < growsUntil);
}

/** A notice is left out: the canvas must not change under the hand. */
function fitCanvas(fold) {
  const surface = find(".surface");
  if (!surface) return;
  const column = surface.closest("[data-testid=stVerticalBlock]");
  const box = (element) => element.getBoundingClientRect();
  const bottom = Math.max(...[...column.children].filter((part) => part.offsetHeight).map((part) => box(part).bottom));
  const notice = column.querySelector(".problem, .warning");
  const aside = notice ? box(notice).height + parseFloat(getComputedStyle(column).rowGap) : 0;
  const height = Math.floor(fold - bottom + aside + box(surface).height);
  if (!(Math.abs(height - parseFloat(root.style.getPropertyValue("--canvas"))) < 3)) root.style.setProperty("--canvas", `${height}px`);
}

function fitAnswer(room, fold, scale, growing) {
  const apply = (value) => room.style.setProperty("--fit", value);
  const fits = (parts, spare = 0) => parts.every((part) => part.getBoundingClientRect().bottom + spare <= fold() + 1);
  /** The largest fit in a range at which these parts end above the fold, if there is one. */
  const largest = (low, high, parts, spare) => {
    const holds = (value) => (apply(value), fits(parts, spare));
    if (holds(high)) return high;
    if (!holds(low)) return undefined;
    while (high - low > SLACK / 2) {
      const middle = (low + high) / 2;
      [low, high] = holds(middle) ? [middle, high] : [low, middle];
    }
    return low;
  };
  const pictures = [...room.querySelectorAll(`.picture, ${CHART}`)];
  if (pictures.length && (growing || fit > 1 || !fits([room]))) {
    const controls = [...room.querySelectorAll(".transport")];
    // All of the answer if that can be done, or else all its pictures, or else the first.
    const best =
      (room.querySelector(CHART) ? largest(1, MOST_FIT, [room], FOLDED * scale) : undefined) ??
      largest(LEAST_FOR_WORDS, 1, [room]) ??
      largest(LEAST_FIT, 1, [...pictures, ...controls]) ??
      largest(LEAST_FIT, 1, pictures.slice(0, 1)) ??
      1;
    if (best < fit || (growing && (best > fit + SLACK || best === 1))) fit = best;
  }
  apply(fit);
}

// Streamlit takes a control's width in pixels only, and writes it on the control's box.
const widths = Array.from({ length: WIDEST_CONTROL }, (_, n) => `body [width="${n + 1}px"] { width: ${(n + 1) / BASE}rem; flex-basis: auto; }`);
document.head.appendChild(document.createElement("style")).textContent = widths.join("");
addEventListener("resize", () => refit(true));
