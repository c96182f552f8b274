// Fits the page to the window: the canvas takes the height that is left, and the answer's pictures
// give up some of their size so that it ends above the fold. style/room.css applies the results.

const BASE = 15; // pixels in a rem, in the window that sizes are written for
const BASE_WIDTH = 1366;
const PHONE = 640;
const WIDEST_CONTROL = 400;
const LEAST_FIT = 0.78; // below which labels are too small to read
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
  const main = room.querySelector(`.picture.wide, ${CHART}`) ?? room.querySelector(".picture");
  // All of the answer if that can be done, or else as far as its main picture and that film's controls.
  const wanted = [[room], [main, main?.closest(".film")?.querySelector(".transport")].filter(Boolean)];
  const overflow = (parts) => Math.max(...parts.map((part) => part.getBoundingClientRect().bottom)) - fold();
  /** Heights are close to linear in the fit, so two trials find it. */
  const solve = (low, high, parts, spare = 0) => {
    const [under, over] = [low, high].map((value) => (apply(value), overflow(parts) + spare));
    return over <= 0 ? high : under > 0 ? undefined : low + ((high - low) * under) / (under - over);
  };
  if (main && (growing || fit > 1 || overflow([room]) > 1)) {
    const least = LEAST_FIT * Math.min(1, (BASE_WIDTH * scale) / innerWidth);
    const grown = room.querySelector(CHART) ? solve(1, MOST_FIT, [room], FOLDED * scale) : undefined;
    const best = grown ?? solve(least, 1, wanted[0]) ?? solve(least, 1, wanted[1]) ?? 1;
    if (best < fit || (growing && (best > fit + SLACK || best === 1))) fit = best;
  }
  apply(fit);
}

// Streamlit takes a control's width in pixels only, and writes it on the control's box.
const widths = Array.from({ length: WIDEST_CONTROL }, (_, n) => `#root [width="${n + 1}px"] { width: ${(n + 1) / BASE}rem; flex-basis: auto; }`);
document.head.appendChild(document.createElement("style")).textContent = widths.join("");
addEventListener("resize", () => refit(true));
