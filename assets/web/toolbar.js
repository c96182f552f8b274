// The canvas's buttons, and the line that says how the chosen tool works.

const TOOLS = {
  select: ["Select", "M5 3l11 7-5 1.5L8.5 17z", "Click or drag a node. Click an edge to give it a value."],
  draw: ["Draw", "M4 16l1-4 8-8 3 3-8 8zM11 6l3 3", "Click to add a node. Drag from node to node to connect."],
  paint: ["Paint", "M10 3c3 4 5 6.5 5 9a5 5 0 01-10 0c0-2.5 2-5 5-9z", "Click nodes, or sweep across them."],
  erase: ["Erase", "M8 16l-4-4 8-8 5 5-7 7zM7 9l5 5M8 16h9", "Click a node or an edge to delete it."],
};
const ACTIONS = {
  undo: ["Undo", "M7 4L3 8l4 4M3 8h9a4 4 0 010 8H8"],
  redo: ["Redo", "M13 4l4 4-4 4M17 8H8a4 4 0 000 8h4"],
  tidy: ["Tidy", "M9 3l1.6 4.4L15 9l-4.4 1.6L9 15l-1.6-4.4L3 9l4.4-1.6zM16 13v4M14 15h4"],
  clear: ["Clear", "M4 6h12M8 6V4h4v2M6 6l.7 10h6.6L14 6"],
};
const ZOOMS = {
  in: ["Zoom in", "M10 5v10M5 10h10"],
  out: ["Zoom out", "M5 10h10"],
  fit: ["Fit to view", "M4 8V4h4M12 4h4v4M16 12v4h-4M8 16H4v-4"],
};

const buttons = (group, table) =>
  Object.entries(table)
    .map(
      ([key, [name, icon]]) => `<button data-${group}="${key}" aria-label="${name}" title="${name}">
        <svg viewBox="0 0 20 20" aria-hidden="true"><path d="${icon}"/></svg><span>${name}</span></button>`,
    )
    .join("");

export class Toolbar {
  /** `choice` holds the tool and the colour, and outlives the page. */
  constructor(host, choice, { onTool, onAction, onZoom }) {
    host.innerHTML = `
      <div class="toolbar">
        <div class="tools" role="group" aria-label="Tools">${buttons("tool", TOOLS)}</div>
        <div class="actions">${buttons("action", ACTIONS)}</div>
      </div>
      <div class="board">
        <div class="surface" role="application" tabindex="0"></div>
        <div class="key"></div>
        <div class="caption"></div>
        <div class="zooms">${buttons("zoom", ZOOMS)}</div>
      </div>
      <div class="footer">
        <div class="paints" role="group" aria-label="Colours"></div>
        <p class="hint" aria-live="polite"></p>
      </div>`;
    Object.assign(this, { host, choice, onTool });
    host.addEventListener("click", ({ target }) => {
      const { tool, paint, action, zoom } = target.closest("button")?.dataset ?? {};
      if (tool || paint) this.choose(tool ?? choice.tool, paint);
      if (action) onAction(action);
      if (zoom) onZoom(zoom);
    });
  }

  choose(tool, paint = this.choice.paint) {
    Object.assign(this.choice, { tool, paint });
    this.host.dataset.using = tool;
    for (const button of this.host.querySelectorAll("[data-tool], [data-paint]")) {
      button.ariaPressed = button.dataset.tool === tool || button.dataset.paint === paint;
    }
    const byKeyboard = this.host.querySelector(".surface:focus-visible");
    if (!byKeyboard) this.host.querySelector(".hint").textContent = (tool === "paint" && this.paintHint) || TOOLS[tool][2];
    this.onTool(tool);
  }

  update({ paints, paintHint, canUndo, canRedo, caption, description, key }) {
    const find = (selector) => this.host.querySelector(selector);
    if (!find("[data-paint]")) {
      for (const [name, { fill, ink, letter }] of Object.entries(paints)) {
        const button = find(".paints").appendChild(document.createElement("button"));
        Object.assign(button, { textContent: letter, title: name, ariaLabel: name });
        Object.assign(button.style, { background: fill, color: ink });
        button.dataset.paint = name;
      }
    }
    this.paintHint = paintHint;
    find("[data-action=undo]").disabled = !canUndo;
    find("[data-action=redo]").disabled = !canRedo;
    find(".key").innerHTML = key; // Python has escaped it
    find(".caption").textContent = caption;
    find(".surface").ariaLabel = description;
    this.choose(this.choice.tool);
  }
}
