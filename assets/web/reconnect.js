// A lost connection may come back to a new session, which knows none of the page's widgets.
//
// The canvas's events wait in the channel. What was done to Streamlit's own widgets is noted here
// until a run has answered it, and done again once the new session has the user's work.

import { channel } from "./channel.js";

const CLICKED = ":is([data-testid=stButton], [data-testid=stDownloadButton], [data-testid=stButtonGroup]) button, [data-testid=stCheckbox] input";
const TYPED = ":is([data-testid=stTextInput], [data-testid=stNumberInput]) input";
const MENUS = "[data-testid=stSelectbox] [role=combobox]";
const ANSWER_MS = 2000; // an action that changes nothing gets no answer
const DOWNLOAD_MS = 5000; // no run answers a download, so only a recent one can have been lost

let unanswered = [];
let replaying = [];
let lost = false;
let recovering = false;
let acting = false;
let menu;

/** A way to find this element again on a new page. */
export function finder(element, selector) {
  const name = (each) => `${each.closest("[role=radiogroup]")?.ariaLabel} ${each.ariaLabel ?? each.textContent}`;
  const wanted = name(element);
  const alike = () => [...document.querySelectorAll(selector)].filter((each) => name(each) === wanted);
  const index = alike().indexOf(element);
  return () => alike()[index];
}

function type(input, text, entered) {
  input.focus();
  input.select();
  document.execCommand("insertText", false, text);
  if (entered) setTimeout(() => input.blur());
}

function pick(box, text) {
  box.focus();
  box.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowDown", bubbles: true }));
  setTimeout(() => [...document.querySelectorAll("[role=option]")].find((option) => option.textContent === text)?.click(), 100);
}

function note({ type: kind, key, target, isTrusted }) {
  if (!isTrusted || !target.closest || acting) return;
  if (target.matches(MENUS)) menu = finder(target, MENUS);
  if (target.matches(TYPED) && (kind === "input" || kind === "change" || key === "Enter")) {
    const [text, entered] = [target.value, kind !== "input"];
    unanswered = unanswered.filter((action) => action.target !== target);
    unanswered.push({ target, draft: !entered, find: finder(target, TYPED), act: (input) => type(input, text, entered) });
  } else if (kind === "click" && target.closest(CLICKED)) {
    const download = target.closest("[data-testid=stDownloadButton]") && performance.now();
    unanswered.push({ download, find: finder(target.closest(CLICKED), CLICKED), act: (button) => button.click() });
  } else if (kind === "pointerup" && menu && target.closest("[role=option]")) {
    const text = target.closest("[role=option]").textContent;
    unanswered.push({ find: menu, act: (box) => pick(box, text) });
  }
}

function lose() {
  if (!lost) unanswered = unanswered.filter(({ download }) => !download || performance.now() - download < DOWNLOAD_MS);
  lost = true;
  document.body.classList.add("reconnecting");
}

for (const kind of ["click", "pointerup", "focusin", "input", "change", "keydown"]) addEventListener(kind, note, true);
channel.addEventListener("restart", () => {
  lose();
  replaying.push(...unanswered.splice(0));
});

// Streamlit reconnects, but then waits for the user to act. Asking at once starts the new session.
const app = document.querySelector("[data-test-connection-state]");
new MutationObserver(() => (app.dataset.testConnectionState === "CONNECTED" ? channel.post() : lose())).observe(app, {
  attributeFilter: ["data-test-connection-state"],
});
addEventListener("online", () => channel.post());

export const isReconnected = () => !lost;

/** Call it when a run has ended. */
export async function afterRun(isDrawn) {
  if (!lost) return void (unanswered = unanswered.filter(({ draft, target }) => draft && target.isConnected));
  if (recovering) return;
  recovering = true;
  const idle = () => app.dataset.testConnectionState === "CONNECTED" && app.dataset.testScriptState === "notRunning";
  const ready = () => idle() && channel.settled && isDrawn();
  await until(ready);
  // One at a time, because each may change the page for the next.
  for (const { find, act, draft, download } of replaying.splice(0)) {
    const [element, runs, start] = [find(), sketchpad.runs, performance.now()];
    acting = true; // typing for the user is not the user's typing
    if (element) act(element);
    acting = false;
    const answered = () => sketchpad.runs > runs || performance.now() - start > ANSWER_MS;
    if (element && !draft && !download) await until(() => answered() && ready());
  }
  [lost, recovering, unanswered] = [false, false, []];
  document.body.classList.remove("reconnecting");
}

export async function until(holds) {
  while (!holds()) await new Promise((resolve) => setTimeout(resolve, 30));
}
