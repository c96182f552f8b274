// What pointing at a part of a picture lights up.
//
// data-light names nodes of the canvases. Elements that share a data-term light up together.
// data-is gives a value one or more ids, and data-from lists the ids of those that feed it.

import { spotlight } from "./channel.js";

const RIPPLE_MS = 450;
const words = (text) => text?.split(" ") ?? [];
const lightOf = (element) => JSON.parse(element?.dataset.light ?? "null");

export class Pointing {
  constructor(root) {
    this.root = root;
  }

  at(target) {
    const term = target.closest("[data-term]")?.dataset.term;
    for (const element of this.root.querySelectorAll("[data-term]")) {
      element.classList.toggle("pointed", element.dataset.term === term);
    }
    const value = target.closest("[data-is]");
    const feeding = this.trace(value ? [value] : []);
    const names = [...feeding].flatMap((element) => lightOf(element)?.graph ?? []);
    const nodes = names.length ? { graph: [...new Set(names)] } : lightOf(target.closest("[data-light]"));
    if (JSON.stringify(nodes) !== this.lighting) spotlight.dispatchEvent(new CustomEvent("light", { detail: nodes }));
    this.lighting = JSON.stringify(nodes);
  }

  /** The canvas is pointing at one node, or at the two ends of an edge. */
  atNodes(names) {
    const wanted = JSON.stringify(names.toSorted());
    const values = names.length ? [...this.root.querySelectorAll("[data-is][data-light]")] : [];
    this.trace(values.filter((element) => JSON.stringify([...new Set(lightOf(element).graph)].sort()) === wanted), false);
  }

  /** After an edit, the values that it changed blink, one after another. */
  showChanges(calm) {
    const values = [...this.root.querySelectorAll("[data-ripples] [data-is]")];
    const face = (element) => element.textContent + element.getAttribute("fill");
    const before = this.faces;
    this.faces = new Map(values.map((element) => [element.dataset.is, face(element)]));
    for (const [index, element] of calm || !before?.size ? [] : values.entries()) {
      if (before.get(element.dataset.is) === face(element)) continue;
      element.animate({ opacity: [1, 0.15, 1] }, { delay: (RIPPLE_MS * index) / values.length, duration: RIPPLE_MS });
    }
  }

  /** Light these values and all that feeds them, and dim the rest. */
  trace(values, further = true) {
    const feeding = new Set(values);
    if (!values.length && !this.root.classList.contains("tracing")) return feeding;
    const all = [...this.root.querySelectorAll("[data-is]")];
    const byId = new Map();
    for (const element of all) for (const id of words(element.dataset.is)) byId.get(id)?.push(element) ?? byId.set(id, [element]);
    const reach = (id) => (byId.get(id)?.forEach((element) => feeding.add(element)), byId.delete(id));
    for (const { dataset } of values) reach(words(dataset.is)[0]); // the same value may be shown twice
    if (further) for (const { dataset } of feeding) words(dataset.from).forEach(reach);
    for (const element of all) element.classList.toggle("feeds", feeding.has(element));
    this.root.classList.toggle("tracing", values.length > 0);
    return feeding;
  }
}
