// Streamlit calls this whenever a view's data changes. Views are kept, so zoom and focus survive.

import { Canvas } from "./canvas.js";
import { channel } from "./channel.js";
import { focusSmilesBox, keepFocus } from "./keys.js";
import { markOverflows } from "./phone.js";
import { Picture } from "./picture.js";
import { afterRun, isReconnected } from "./reconnect.js";
import { isFitted, refit } from "./room.js";
import { shareTheme } from "./theme.js";

const KINDS = { canvas: Canvas, picture: Picture };
const views = new Map();
const ends = new Map(); // the last element of the page and of a dialog, with the views before each
let ticker;
keepFocus();
focusSmilesBox();

function isDrawn() {
  const drawn = new Set([...views].filter(([element]) => element.isConnected).map(([, view]) => view.stamp));
  const wanted = [...ends].filter(([element]) => element.isConnected).map(([, stamps]) => stamps);
  const ready = !document.querySelector("[data-testid=stSkeleton], [aria-busy=true]");
  return ready && wanted.length > 0 && wanted.flat().every((stamp) => drawn.has(stamp));
}

/** For tests and benchmarks: how many runs have ended, and whether the page is done with them. */
window.sketchpad = { runs: 0, isDone: () => channel.settled && isReconnected() && isDrawn() && isFitted() };

function endRun(parentElement, { stamps, pause }) {
  ends.set(parentElement, stamps);
  sketchpad.runs++;
  afterRun(isDrawn);
  refit(true);
  clearTimeout(ticker);
  // Animation frames pause in a hidden tab, and so does whatever is playing.
  const tick = () => requestAnimationFrame(() => channel.send({ do: "tick" }));
  if (pause) ticker = setTimeout(tick, pause);
}

export function render({ parentElement, data: [data], setStateValue }) {
  for (const [element, view] of views) {
    if (!element.isConnected) {
      view.destroy();
      views.delete(element);
    }
  }
  for (const element of ends.keys()) if (!element.isConnected) ends.delete(element);
  if (data.kind === "channel") {
    shareTheme(data.pages);
    return channel.connect(data, setStateValue);
  }
  if (!parentElement.isConnected) return;
  if (data.kind === "work") return void channel.keepWork(data);
  if (data.kind === "end") return endRun(parentElement, data);
  if (!views.has(parentElement)) {
    const host = parentElement.appendChild(document.createElement("div"));
    host.view = new KINDS[data.kind](host);
    views.set(parentElement, host.view);
  }
  Object.assign(views.get(parentElement), { stamp: data.stamp }).update(data);
  refit();
  markOverflows();
}
