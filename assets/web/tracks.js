// An element's attributes along a film's timeline. ui/views/film.py writes the keys.

const NUMBER = /-?\d+\.?\d*(?:e-?\d+)?/g;
const SWITCHES = {
  text: (element, text) => (element.textContent = text),
  html: (element, html) => (element.innerHTML = html), // escaped where it was made
  shown: (element, shown) => (element.style.display = shown ? "" : "none"),
};

export const ease = (share) => share * share * (3 - 2 * share);

/** Part of the way from one number, colour or string of numbers to another. */
export function blend(from, to, share) {
  const mix = (a, b) => a + (b - a) * share;
  if (typeof to === "number") return mix(from, to);
  if (to[0] === "#") {
    const part = (colour, start) => parseInt(colour.slice(start, start + 2), 16);
    return `rgb(${[1, 3, 5].map((start) => Math.round(mix(part(from, start), part(to, start))))})`;
  }
  const starts = from.match(NUMBER) ?? [];
  let next = 0;
  return to.replace(NUMBER, (end) => mix(+(starts[next++] ?? end), +end).toFixed(2));
}

export class Track {
  constructor(element, name, keys) {
    Object.assign(this, { element, name, keys, pace: element.closest("[data-steady]") ? Number : ease });
  }

  /** The keys leave the elements, or a saved picture would hold them all. */
  static allIn(root) {
    return [...root.querySelectorAll("[data-keys]")].flatMap((element) => {
      const tracks = Object.entries(JSON.parse(element.dataset.keys));
      delete element.dataset.keys;
      return tracks.map(([name, keys]) => new Track(element, name, keys));
    });
  }

  valueAt(position) {
    const last = this.keys.findLastIndex(([at]) => at <= position);
    const [[start, from], [end, to] = []] = [this.keys[Math.max(last, 0)], this.keys[last + 1]];
    const rests = last < 0 || end === undefined || from === to || position === start || SWITCHES[this.name];
    return rests ? from : blend(from, to, this.pace((position - start) / (end - start)));
  }

  seek(position) {
    const value = this.valueAt(position);
    if (value === this.value) return;
    this.value = value;
    if (SWITCHES[this.name]) SWITCHES[this.name](this.element, value);
    else this.element.setAttribute(this.name, value);
  }
}
