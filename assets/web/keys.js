// The canvas by keyboard: arrows step through the nodes, E through a node's edges, and Enter uses the chosen tool.

import { finder } from "./reconnect.js";

const CONTROLS = "[data-testid=stMain] :is(button, input)";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STRIDE = 20;
const MARGIN = 40; // pixels that a new node keeps from the canvas's sides
const HINTS = {
  select: "Enter selects it, Shift with an arrow moves it, and E goes to its edges.",
  draw: "Enter starts an edge, Enter on another node ends it, and N adds a node.",
  paint: "Enter paints it.",
  erase: "Enter deletes it, and E goes to its edges.",
};

export function watchKeys(surface, canvas) {
  const hint = canvas.host.querySelector(".hint");
  let source = null;
  let edge = null;
  const nodes = () => [...canvas.nodes.values()];
  const current = () => nodes().find(({ name }) => name === canvas.cursor) ?? nodes()[0];
  const point = (node) => {
    canvas.cursor = node?.name;
    edge = null;
    canvas.pointAt(undefined);
    const where = node ? `At node ${node.name}${source ? `, from ${source.name}` : ""}. Arrows go to the next. ` : "";
    hint.textContent = where + HINTS[canvas.tool];
    canvas.network.redraw();
  };
  const nextEdge = (node) => {
    const edges = canvas.edgesOf(node);
    edge = edges[edges.findIndex(({ id }) => id === edge?.id) + 1];
    if (!edge) return point(node);
    const [value, does] = [canvas.values.get(edge.id)?.text, canvas.tool === "erase" ? "deletes it" : "sets its value"];
    hint.textContent = `At the edge from ${edge.ends.join(" to ")}${value ? `, ${value}` : ""}. Enter ${does}, and E goes to the next.`;
    canvas.pointAt(edge.id);
  };

  surface.addEventListener("focus", () => surface.matches(":focus-visible") && point(current()));
  surface.addEventListener("blur", ({ relatedTarget }) => {
    if (relatedTarget?.matches(".value-box")) return; // the keyboard comes back from there
    canvas.cursor = source = edge = null;
    canvas.pointAt(undefined);
    canvas.toolbar.choose(canvas.tool);
    canvas.network.redraw();
  });
  surface.addEventListener("keydown", (event) => {
    const [node, arrow] = [current(), ARROWS[event.key]];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key.toLowerCase() === "n" && canvas.tool === "draw") {
      const spot = canvas.freeSpot();
      canvas.add(spot);
      if (!canvas.inView(spot, MARGIN)) canvas.fit();
      point(nodes().at(-1));
    } else if (node && event.key.toLowerCase() === "e") {
      nextEdge(node);
    } else if (edge && canvas.edges.get(edge.id) && ["Enter", " "].includes(event.key)) {
      if (canvas.tool !== "erase") canvas.editValue(edge.id, true);
      else canvas.cut(edge.id), point(node);
    } else if (node && arrow && event.shiftKey) {
      canvas.nudge(node, STRIDE * arrow[0], STRIDE * arrow[1]);
    } else if (node && arrow) {
      point(nodes().at((nodes().indexOf(node) + arrow[0] + arrow[1]) % canvas.nodes.size));
    } else if (node && ["Enter", " "].includes(event.key)) {
      if (canvas.tool !== "draw") canvas[canvas.tool](node);
      else if (source) source = canvas.connect(source, node);
      else source = node;
      point(current());
    } else return;
    event.preventDefault();
  });
}

/**
 * A run may make the control that has the keyboard anew, or do away with it. The focus then goes
 * to the new one, or else stays in the picture where it was.
 */
export function keepFocus() {
  let held = null;
  addEventListener("focusin", ({ target }) => {
    const kept = target.matches(CONTROLS) && target.matches(":focus-visible");
    held = kept ? { target, find: finder(target, CONTROLS), view: target.closest(".view") } : null;
  });
  addEventListener("focusout", ({ target }) => {
    setTimeout(() => target === held?.target && target.isConnected && document.hasFocus() && document.activeElement !== target && (held = null));
  });
  new MutationObserver(() => {
    if (!held || held.target.isConnected || document.activeElement !== document.body) return;
    const view = held.view?.isConnected ? Object.assign(held.view, { tabIndex: -1 }) : null;
    (held.find() ?? view)?.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}

/** The box that the SMILES button opens takes the focus, ready for pasting. */
export function focusSmilesBox() {
  addEventListener("click", ({ target }) => {
    const editor = target.closest?.("[class*=st-key-smiles-] button")?.closest("[class*=st-key-editor-]");
    const box = () => editor.querySelector("[class*=st-key-smiles-box-] input");
    if (!editor || box()) return;
    const watcher = new MutationObserver(() => box() && (box().focus(), watcher.disconnect()));
    watcher.observe(editor, { childList: true, subtree: true });
  });
}
