// Shows markup made in Python, and perhaps a Plotly chart under it.
//
// An element with data-event sends that event when clicked.

import { channel, spotlight } from "./channel.js";
import { chartAsSvg, downloadButtons, tableAsSvg } from "./download.js";
import { Film, calm } from "./film.js";
import { load, theme } from "./libraries.js";
import { Pointing } from "./pointing.js";

const ACTIVE = "[data-event]";

/** The clipboard's own interface needs https, which a classroom's server may not have. */
function copy(button) {
  const box = button.previousElementSibling;
  box.select();
  const copied = document.execCommand("copy");
  button.textContent = copied ? "Copied" : "Press Ctrl+C";
  if (copied) button.focus();
  setTimeout(() => (button.textContent = "Copy"), 2500);
}

export class Picture {
  constructor(host) {
    this.host = host;
    host.className = "view";
    this.markup = host.appendChild(document.createElement("div"));
    this.markup.className = "stack";
    this.pointing = new Pointing(this.markup);
    this.stop = new AbortController();
    spotlight.addEventListener("point", ({ detail }) => this.pointing.atNodes(detail), { signal: this.stop.signal });
    this.frame = host.appendChild(Object.assign(document.createElement("div"), { className: "figure chart-frame" }));
    this.chart = this.frame.appendChild(Object.assign(document.createElement("div"), { className: "chart" }));
    this.frame.append(downloadButtons(() => chartAsSvg(this.figure)));
    this.after = host.appendChild(document.createElement("div"));
    host.addEventListener("click", (event) => {
      const link = event.target.closest(`a${ACTIVE}`);
      if (link && (event.ctrlKey || event.metaKey || event.shiftKey)) return; // open it in a new tab
      if (link) event.preventDefault();
      this.activate(event.target);
    });
    host.addEventListener("keydown", (event) => {
      if (event.target.matches(`g${ACTIVE}`) && ["Enter", " "].includes(event.key)) {
        event.preventDefault();
        this.activate(event.target);
      }
    });
    for (const name of ["pointerover", "focusin"]) {
      host.addEventListener(name, ({ target }) => this.pointing.at(target));
    }
    for (const name of ["pointerleave", "focusout"]) {
      host.addEventListener(name, () => this.pointing.at(host));
    }
    this.resizing = new ResizeObserver(() => {
      if (this.chart.clientWidth && this.chart.data) this.refit();
    });
    this.resizing.observe(this.chart);
  }

  update({ html, chart, after, plotly, place }) {
    this.after.innerHTML = after;
    const otherWork = place?.work !== this.place?.work;
    this.place = place;
    if (html !== this.html || otherWork) this.replaceMarkup(html);
    const ink = theme(this.host).ink;
    if (chart !== this.figure || ink !== this.ink) this.plot(chart, plotly, ink);
  }

  replaceMarkup(html) {
    const controls = () => [...this.markup.querySelectorAll(`${ACTIVE}, .transport > *`)];
    const name = (element) => element.getAttribute("aria-label") ?? element.dataset.event ?? element.dataset.do;
    const focused = controls().find((element) => element === document.activeElement);
    const scrolled = innerWidth <= 640 ? this.markup.querySelector(".figure:has(> .wide)")?.scrollLeft : 0;
    const focusVisible = focused?.matches(":focus-visible");
    this.markup.innerHTML = this.html = html; // escaped where it was made, in figures/markup.py
    for (const picture of this.markup.querySelectorAll("svg.picture, [data-picture]")) {
      const frame = Object.assign(document.createElement("div"), { className: "figure" });
      picture.replaceWith(frame);
      const isSvg = picture.matches("svg");
      frame.append(picture, isSvg ? downloadButtons(() => picture) : downloadButtons(() => tableAsSvg(picture), ["PNG"]));
    }
    for (const frame of innerWidth <= 640 ? this.markup.querySelectorAll(".figure:has(> .wide)") : []) {
      // On a phone a wide picture scrolls in its frame, rather than shrink past reading.
      frame.tabIndex = 0;
      frame.scrollLeft = scrolled ?? (frame.querySelector(".tree") ? (frame.scrollWidth - frame.clientWidth) / 2 : 0);
    }
    this.loadFilm(this.markup.querySelector("[data-film]"));
    this.pointing.showChanges(calm.matches);
    if (focused) controls().find((other) => name(other) === name(focused))?.focus({ preventScroll: true, focusVisible });
    // What a click opens may lie below a tall picture.
    if (this.clicked) this.markup.querySelector("[data-reveal]")?.scrollIntoView({ block: "nearest", behavior: "smooth" });
    this.clicked = false;
    this.pointing.at(this.host);
  }

  loadFilm(root) {
    if (root) return (this.film ??= new Film(this.host)).load(root, this.place);
    this.film?.destroy();
    this.film = undefined;
  }

  async plot(figure, library, ink) {
    Object.assign(this, { figure, ink });
    this.frame.hidden = !figure;
    if (!figure) return this.purge();
    const { data, layout } = JSON.parse(figure);
    this.frame.style.setProperty("--height", layout.height);
    delete layout.height; // the frame decides
    this.host.ariaBusy = "true";
    await load(library);
    if (figure === this.figure) {
      layout.font.color = ink;
      const fresh = !this.chart.data;
      await Plotly.react(this.chart, data, layout, { displayModeBar: false, showTips: false });
      if (fresh) this.chart.on("plotly_click", ({ points }) => this.pick(points[0]));
    }
    if (figure === this.figure || !this.figure) this.host.ariaBusy = "false";
  }

  /** Plotly redraws a moment later, and the page is not done until it has. */
  refit() {
    this.frame.ariaBusy = "true";
    Plotly.Plots.resize(this.chart).finally(() => (this.frame.ariaBusy = "false"));
  }

  pick(point) {
    const node = point.customdata ?? point.data.meta?.rows?.[point.pointIndex?.[0]];
    // Plotly's 3-D scenes report one click again on every redraw.
    const repeated = node === this.picked?.node && performance.now() - this.picked.at < 500;
    this.picked = { node, at: performance.now() };
    if (typeof node === "string" && !repeated) channel.send({ do: "select", node });
  }

  activate(target) {
    if (target.matches("[data-copy]")) copy(target);
    const event = JSON.parse(target.closest(ACTIVE)?.dataset.event ?? "null");
    if (event) channel[event.do === "resume" ? "resume" : "send"](event);
    this.clicked = Boolean(event);
  }

  purge() {
    if (this.chart.data) Plotly.purge(this.chart);
  }

  destroy() {
    this.pointing.at(this.host);
    this.stop.abort();
    this.loadFilm(null);
    this.resizing.disconnect();
    this.purge();
  }
}
