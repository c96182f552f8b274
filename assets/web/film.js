// Plays a film from ui/views/film.py. Playing, stepping and scrubbing ask nothing of the server.

import { channel } from "./channel.js";
import { keep, recall } from "./device.js";
import { Track } from "./tracks.js";
import { record } from "./video.js";

const LONGEST_FRAME = 0.1; // seconds; after a stall, the film goes on from where it was
const KEYS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };
export const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** Where the page's film is. The canvases follow it. */
export const clock = Object.assign(new EventTarget(), { position: 0 });

export class Film {
  position = 0;
  goal = null; // the position that it is moving to
  stop = new AbortController();

  constructor(host) {
    // On a phone the film may lie below the canvas. It does not start by itself until it is seen.
    this.watching = new IntersectionObserver((seen) => (this.inSight = seen.at(-1).intersectionRatio > 0.3), { threshold: 0.3 });
    this.watching.observe(host);
    const options = { signal: this.stop.signal };
    host.addEventListener("click", ({ target }) => this.press(target.closest("[data-do]")), options);
    host.addEventListener("input", ({ target }) => target === this.slider && this.scrub(+target.value), options);
    host.addEventListener("keydown", (event) => event.target === this.slider && this.key(event), options);
    for (const name of ["pointerdown", "focusin"]) {
      addEventListener(name, ({ target }) => host.contains(target) || this.report(), { ...options, capture: true });
    }
  }

  /** Take over new markup. The same film goes on from where it is, so an edit shows at once. */
  load(root, { work, paused }) {
    const [before, script] = [this.script, JSON.parse(root.dataset.film)];
    delete root.dataset.film;
    Object.assign(this, { root, script, tracks: Track.allIn(root), last: script.stops.length - 1 });
    this.onCanvas = !root.querySelector("svg.picture"); // then that is where it is watched
    this.slider = root.querySelector(".transport input");
    const id = `${work} ${location.pathname} ${script.name}`;
    this.told = paused?.[0] === script.name ? paused[1] : undefined;
    if (id !== this.id) {
      // A reload goes on from where this tab left it, and a link from where its author did.
      const kept = recall("film");
      const left = kept?.id === id && kept.at === script.at ? kept.position : this.told;
      const plays = script.autoplay && !calm.matches && left === undefined;
      [this.id, this.used, this.touched] = [id, left !== undefined, left !== this.told];
      this.position = left ?? (plays ? 0 : script.at);
      this.moveTo(plays ? script.at : null, plays);
    } else if (script.at !== before.at && script.at !== this.reported) {
      if (this.playing || (script.at > this.position && !calm.matches)) this.goal = script.at;
      else [this.position, this.goal] = [script.at, null];
    }
    this.reported = undefined;
    this.position = Math.min(this.position, this.last);
    this.moveTo(this.goal && Math.min(this.goal, this.last), this.playing);
    this.seek(this.position);
  }

  press(button) {
    const action = button?.dataset.do;
    if (!action || this.recording) return;
    const fresh = !this.used && this.position === this.script.at; // a first Play shows all of it
    this.touched = this.used = true;
    if (action === "record") return void this.record(button);
    if (action !== "play") return this.step(action === "step" ? 1 : -1);
    if (this.playing) return this.moveTo(null);
    if (fresh || this.position === this.last) this.seek(0);
    this.moveTo(this.last, true);
  }

  key(event) {
    if (!KEYS[event.key]) return;
    event.preventDefault();
    this.scrub(this.nextStop(KEYS[event.key], this.position));
  }

  scrub(position) {
    this.touched = this.used = true;
    this.seek(position);
    this.moveTo(null);
  }

  nextStop(way, from) {
    return Math.max(0, Math.min(this.last, way > 0 ? Math.floor(from) + 1 : Math.ceil(from) - 1));
  }

  /** A step on is played, and a step back is taken at once. */
  step(way) {
    const from = this.goal === null || this.playing ? this.position : this.goal;
    this.scrub(way > 0 && !calm.matches ? from : this.nextStop(way, from));
    if (way > 0 && !calm.matches) this.moveTo(this.nextStop(way, from));
  }

  /** Set off for a position or, given null, halt. */
  moveTo(goal, playing = false) {
    Object.assign(this, { goal, playing });
    this.root.querySelector("[data-do=play]").textContent = playing ? "Pause" : "Play";
    cancelAnimationFrame(this.frame);
    if (goal === null && this.used) keep("film", { id: this.id, at: this.script.at, position: this.position });
    if (goal === null) return;
    let [then, position] = [undefined, this.position];
    const frame = (now) => {
      const seconds = this.used || this.inSight || this.onCanvas ? Math.min((now - (then ?? now)) / 1000, LONGEST_FRAME) : 0;
      position = Math.min(this.goal, this.after(position, seconds));
      then = now;
      this.seek(calm.matches ? Math.floor(position) : position);
      if (position < this.goal) this.frame = requestAnimationFrame(frame);
      else this.moveTo(null);
    };
    this.frame = requestAnimationFrame(frame);
  }

  after(position, seconds) {
    return Math.min(this.last, position + seconds / this.script.stops[this.nextStop(1, position)].seconds);
  }

  seek(position) {
    clock.position = this.position = position;
    for (const track of this.tracks) track.seek(position);
    const [{ name }, label] = [this.script.stops[Math.floor(position + this.script.lead)], this.slider.nextElementSibling];
    this.slider.value = position;
    if (label.textContent !== name) label.textContent = this.slider.ariaValueText = name;
    if (innerWidth <= 640) this.follow(this.root.querySelector("[data-follow]"));
    clock.dispatchEvent(new Event("seek"));
  }

  /** On a phone, a wide picture scrolls to keep up with the part that is in play. */
  follow(part) {
    if (!part) return;
    const frame = part.closest(".figure");
    const [inner, outer] = [part, frame].map((element) => element.getBoundingClientRect());
    frame.scrollLeft += inner.left + inner.width / 2 - (outer.left + outer.width / 2);
  }

  /** Once the user turns to something else, links and other pages should know where they stopped. */
  report() {
    const at = Math.round(this.position);
    if (!this.touched || this.playing || at === (this.told ?? this.script.at)) return;
    const { choices } = this.script.stops[at];
    const paused = at === this.script.at ? null : [this.script.name, at];
    const changes = Object.keys(choices).length ? choices : { paused };
    Object.assign(this, { touched: false, reported: at, told: changes.paused?.[1] });
    channel.send({ do: "set", changes });
  }

  async record(button) {
    const [position, label] = [this.position, button.textContent];
    this.moveTo(null);
    [this.recording, button.textContent] = [true, "Recording…"];
    try {
      await record(this);
    } finally {
      [this.recording, button.textContent] = [false, label];
      if (!this.stop.signal.aborted) this.seek(Math.min(position, this.last));
    }
  }

  destroy() {
    this.stop.abort();
    this.watching.disconnect();
    cancelAnimationFrame(this.frame);
  }
}
