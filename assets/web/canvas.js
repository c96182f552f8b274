// The editable graph. Python owns it; an edit is drawn here at once and sent there to be applied.

import { channel, spotlight } from "./channel.js";
import { Drawing, idOf } from "./drawing.js";
import { clock } from "./film.js";
import { watchGestures } from "./gestures.js";
import { watchKeys } from "./keys.js";
import { load, theme } from "./libraries.js";
import { RADIUS, radiusAt } from "./nodes.js";
import { holdStill } from "./phone.js";
import { magnification } from "./room.js";
import { Toolbar } from "./toolbar.js";
import { blend, ease } from "./tracks.js";
import { askValue } from "./value_box.js";

const GOLDEN_ANGLE = 2.399963;
const SHARE = ".st-key-Share-graph button";
const choices = {};
let lastEdit = 0;

export class Canvas extends Drawing {
  constructor(host) {
    super();
    this.host = host;
    host.className = "sketch";
    this.stop = new AbortController();
  }

  async update(data) {
    this.data = data;
    this.host.ariaBusy = true;
    await load(data.library);
    if (this.stop.signal.aborted || data !== this.data) return;
    this.colours = theme(this.host);
    if (!this.network) this.build();
    // After a restart, the new session shows work of its own until it has taken in the user's.
    const standIn = channel.restoring && this.toolbar.choice.work;
    if (!standIn && data.work !== this.toolbar.choice.work) {
      this.toolbar.choose("select"); // a tool that suited other work would do harm here
      [this.toolbar.choice.work, this.suggested] = [data.work, ""];
    }
    if (!data.nodes.length && this.tool === "select" && this.nodes.size + !this.drawn) this.toolbar.choose("draw");
    if (data.tool && data.tool !== this.suggested) this.toolbar.choose(data.tool);
    // A brush that the last page put in the user's hand would paint something else here.
    if (!data.tool && this.toolbar.choice.lent) this.toolbar.choose("select");
    this.toolbar.choice.lent = Boolean(data.tool) && data.paintColumn !== null;
    this.suggested = data.tool;
    this.host.classList.toggle("locked", data.locked);
    if (data.locked) this.toolbar.choose("select");
    this.toolbar.update(data);
    this.catchUp();
  }

  build() {
    const choice = (choices[this.data.slot] ??= { tool: "select", paint: "red" });
    this.host.dataset.slot = this.data.slot;
    this.toolbar = new Toolbar(this.host, choice, {
      onTool: (tool) => this.use(tool),
      onAction: (action) => this.send({ do: action }),
      onZoom: (way) => this.zoom(way),
    });
    this.attach(this.host.querySelector(".surface"));
    this.network.on("dragStart", () => (this.dragging = true));
    this.network.on("dragEnd", ({ nodes }) => this.dropped(nodes));
    this.use(choice.tool);
    watchGestures(this.surface, this);
    watchKeys(this.surface, this);

    const { signal } = this.stop;
    spotlight.addEventListener("light", ({ detail }) => this.light(detail), { signal });
    clock.addEventListener("seek", () => this.followFilm() && this.network.redraw(), { signal });
    if (this.data.slot === "graph") {
      document.addEventListener("keydown", (event) => this.key(event), { signal });
      document.addEventListener("click", ({ target }) => target.closest(SHARE) && this.tellStop(), { signal, capture: true });
    }
    this.resizing = new ResizeObserver(() => this.resize());
    this.resizing.observe(this.surface);
  }

  /** An edit can add a line under the canvas. That changes its height, but must not move its nodes. */
  resize() {
    const { network, surface } = this;
    const [stays, scale, corner] = [this.edited && surface.clientWidth === this.width, network.getScale(), network.DOMtoCanvas({ x: 0, y: 0 })];
    Object.assign(this, { width: surface.clientWidth, magnified: magnification() });
    if (!stays) return super.resize();
    network.setSize("100%", "100%");
    network.moveTo({ scale, position: corner, offset: { x: -surface.clientWidth / 2, y: -surface.clientHeight / 2 } });
    if (!Object.values(network.getPositions()).every((point) => this.inView(point))) this.zoom("fit");
  }

  destroy() {
    this.stop.abort();
    this.resizing?.disconnect();
    this.network?.destroy();
  }

  use(tool) {
    if (tool === this.tool) return;
    this.tool = tool;
    this.network.setOptions({ interaction: { dragNodes: tool === "select", dragView: tool === "select" } });
  }

  // Following Python

  /** Show Python's graph, unless it is older than what the user has already drawn. */
  catchUp() {
    const behind = this.data.acknowledged < lastEdit;
    this.host.ariaBusy = behind;
    if ((behind && this.drawn) || this.dragging) return;
    this.nextNumber = this.data.nextNumber;
    this.show();
    if (this.followFilm()) this.network.redraw();
  }

  /** Nodes may have a look for each stop of the page's film. Returns whether any has. */
  followFilm() {
    const following = [...this.nodes.values()].filter(({ stops }) => stops);
    for (const node of following) {
      const position = Math.min(clock.position, node.stops.length - 1);
      const [from, to, nearest] = [Math.floor, Math.ceil, Math.round].map((whole) => node.stops[whole(position)]);
      const fill = from === to ? to.fill : blend(from.fill, to.fill, ease(position % 1));
      Object.assign(node, { dot: undefined, pie: undefined, marked: undefined }, nearest, { fill });
    }
    const edges = this.data.edgeStops?.[Math.min(Math.round(clock.position), this.data.edgeStops.length - 1)];
    if (edges && edges.edgeStyles !== this.data.edgeStyles && this.data.acknowledged >= lastEdit && !this.dragging) {
      Object.assign(this.data, edges);
      this.show();
    }
    return following.length > 0;
  }

  /** Exports are made in Python, which does not know where the film is. */
  tellStop() {
    if (this.data.nodes.some(({ stops }) => stops)) channel.send({ do: "stop", index: Math.round(clock.position) });
  }

  // Drawing

  light(bySlot) {
    const any = Object.values(bySlot ?? {}).some((names) => names.length);
    this.spot = any && bySlot[this.data.slot] ? new Set(bySlot[this.data.slot]) : null;
    this.styleEdges();
    this.network.redraw();
  }

  draw(context) {
    if (this.thread) {
      const [from, to] = [this.network.getPositions()[idOf(this.thread.node.name)], this.thread.to];
      Object.assign(context, { strokeStyle: this.colours.accent, lineWidth: 2.5 / this.scale });
      if (from) context.stroke(new Path2D(`M${from.x} ${from.y}L${to.x} ${to.y}`));
    }
    super.draw(context);
  }

  /** Pictures light what belongs to the node or the edge that is pointed at. */
  announce(node) {
    const names = node ? [node.name] : (this.pointed && this.edges.get(this.pointed)?.ends) || [];
    if (`${names}` !== this.announced) spotlight.dispatchEvent(new CustomEvent("point", { detail: [...new Set(names)] }));
    this.announced = `${names}`;
  }

  edgeAt(screen) {
    const id = this.network.getEdgeAt(screen);
    return id === undefined || this.edges.get(id).imagined ? undefined : id;
  }

  edgesOf(node) {
    return this.edges.get(this.network.getConnectedEdges(idOf(node.name))).filter(({ imagined }) => !imagined);
  }

  showThread(node, to) {
    if (!node && !this.thread) return;
    this.thread = node && { node, to };
    this.network.redraw();
  }

  pan(dx, dy) {
    this.network.moveTo({ offset: { x: dx, y: dy } });
  }

  /** The first spot on a spiral from the middle of the graph that is clear of its nodes and edges. */
  freeSpot() {
    const points = Object.values(this.network.getPositions());
    const middles = this.edges.getIds().map((id) => this.pointAlong(id, 0.5));
    const mean = (axis) => points.reduce((sum, point) => sum + point[axis] / points.length, 0);
    for (let turn = 0; ; turn++) {
      const [out, angle] = [20 * Math.sqrt(turn), GOLDEN_ANGLE * turn];
      const spot = { x: Math.round(mean("x") + out * Math.cos(angle)), y: Math.round(mean("y") + out * Math.sin(angle)) };
      const clear = (room) => ({ x, y }) => Math.hypot(x - spot.x, y - spot.y) >= room;
      if (points.every(clear(4 * RADIUS)) && middles.every(clear(2.5 * RADIUS))) return spot;
    }
  }

  /** The spot in the graph's own units, and the node there or within `reach` pixels. */
  locate(screen, reach) {
    const [world, scale] = [this.network.DOMtoCanvas(screen), this.scale];
    let [node, nearest] = [null, Math.max(radiusAt(scale) + 2 / scale, reach / scale)];
    for (const [id, { x, y }] of Object.entries(this.network.getPositions())) {
      const distance = Math.hypot(x - world.x, y - world.y);
      if (distance < nearest) [node, nearest] = [this.nodes.get(id), distance];
    }
    return { world: { x: Math.round(world.x), y: Math.round(world.y) }, node };
  }

  // Editing

  send(event) {
    lastEdit = channel.send({ slot: this.data.slot, ...event });
    this.edited = true;
    holdStill(this.surface);
    this.host.ariaBusy = true;
    this.host.querySelector("[data-action=undo]").disabled &&= event.do === "select";
    this.network.redraw();
  }

  key(event) {
    const typing = event.target.closest?.("input, textarea, [contenteditable], [role=dialog], .stDataFrame");
    const letter = (event.ctrlKey || event.metaKey) && !typing && event.key.toLowerCase();
    if (letter === "z" || letter === "y") {
      event.preventDefault();
      this.send({ do: letter === "y" || event.shiftKey ? "redo" : "undo" });
    }
  }

  select(node) {
    if (this.data.slot !== "graph") return;
    this.send({ do: "select", node: node.name });
  }

  add({ x, y }, source) {
    const name = String(this.nextNumber++);
    this.nodes.set(idOf(name), { name, ...this.data.paints.grey });
    this.points.add({ id: idOf(name), x, y });
    if (source) this.edges.add(this.line(source.name, name));
    this.styleEdges();
    this.send({ do: "add", node: name, at: [x, y], source: source?.name });
  }

  connect(u, v) {
    this.edges.update(this.line(u.name, v.name));
    this.styleEdges();
    this.send({ do: "connect", edge: [u.name, v.name] });
  }

  dropped(ids) {
    this.dragging = false;
    const node = this.tool === "select" && this.nodes.get(ids[0]);
    this.network.unselectAll();
    if (!node) return this.catchUp();
    const { x, y } = this.network.getPositions(ids)[ids[0]];
    this.send({ do: "move", node: node.name, at: [x, y] });
  }

  positionOf(node) {
    return this.network.getPosition(idOf(node.name));
  }

  nudge(node, dx, dy) {
    const { x, y } = this.positionOf(node);
    this.points.update({ id: idOf(node.name), x: x + dx, y: y + dy });
    this.send({ do: "move", node: node.name, at: [x + dx, y + dy] });
  }

  paint(node) {
    const colour = this.toolbar.choice.paint;
    const together = [...this.nodes.values()].filter((n) => n === node || (n.group ?? NaN) === node.group);
    for (const each of together) Object.assign(each, this.data.paints[colour]);
    this.send({ do: "paint", nodes: together.map(({ name }) => name), colour, column: this.data.paintColumn });
  }

  erase(node, screen) {
    if (node) {
      this.edges.remove(this.network.getConnectedEdges(idOf(node.name)));
      this.points.remove(idOf(node.name));
      this.nodes.delete(idOf(node.name));
      return this.send({ do: "erase", node: node.name });
    }
    this.cut(this.edgeAt(screen));
  }

  cut(id) {
    if (id === undefined) return;
    const { ends } = this.edges.get(id);
    this.edges.remove(id);
    this.send({ do: "cut", edge: ends });
  }

  editValue(id, byKeyboard) {
    if (id === undefined || this.data.locked) return;
    const [{ ends }, text] = [this.edges.get(id), this.values.get(id)?.text ?? ""];
    const where = this.network.canvasToDOM(this.pointAlong(id, 0.5));
    askValue(this.surface, where, { ends, text, byKeyboard }, (typed) => this.send({ do: "value", edge: ends, text: typed }));
  }
}
