// The editable graph. Python owns it; an edit is drawn here at once and sent there to be applied.

import { channel, spotlight } from "./channel.js";
import { drawLabels, drawStrands } from "./edges.js";
import { clock } from "./film.js";
import { watchGestures } from "./gestures.js";
import { watchKeys } from "./keys.js";
import { load, theme } from "./libraries.js";
import { RADIUS, drawNodes, radiusAt } from "./nodes.js";
import { Toolbar } from "./toolbar.js";
import { blend, ease } from "./tracks.js";
import { askValue } from "./value_box.js";

const MOST_ZOOM = 1.3;
const MOST_CHECKED = 30; // nodes; in a larger drawing some crossings cannot be helped
const BOWED = { enabled: true, type: "curvedCW", roundness: 0.22 };
const CLEAR = "rgba(0,0,0,0)";
const OPTIONS = {
  physics: false,
  autoResize: false,
  layout: { improvedLayout: false },
  // We have no tooltips, and their timer would fire after the canvas has gone.
  interaction: { selectConnectedEdges: false, tooltipDelay: 2 ** 31 - 1 },
  nodes: { shape: "dot", size: RADIUS, color: CLEAR, borderWidth: 0, chosen: false },
  edges: { smooth: false, chosen: false, selfReference: { size: 14, angle: Math.PI / 4 } },
};

// A prefix keeps names such as "constructor" from meaning something to JavaScript.
const idOf = (name) => `node ${name}`;
const choices = {};
let lastEdit = 0;

export class Canvas {
  nodes = new Map();
  values = new Map(); // by edge: how its value looks, and its text
  valued = []; // those edges, as they are drawn now

  constructor(host) {
    this.host = host;
    host.className = "sketch";
    this.stop = new AbortController();
  }

  async update(data) {
    this.data = data;
    this.host.ariaBusy = true;
    await load(data.library);
    if (this.stop.signal.aborted || data !== this.data) return;
    if (!this.network) this.build();
    this.colours = theme(this.host);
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
    this.surface = this.host.querySelector(".surface");
    this.points = new vis.DataSet();
    this.edges = new vis.DataSet();
    this.network = new vis.Network(this.surface, { nodes: this.points, edges: this.edges }, OPTIONS);
    this.surface.firstChild.tabIndex = -1;
    this.network.on("beforeDrawing", (context) => drawStrands(context, this.placed(this.network.getPositions()), this.network.getScale()));
    this.network.on("afterDrawing", (context) => this.draw(context));
    this.network.on("zoom", () => this.values.size && this.styleEdges());
    this.network.on("dragStart", () => (this.dragging = true));
    this.network.on("dragEnd", ({ nodes }) => this.dropped(nodes));
    this.use(choice.tool);
    watchGestures(this.surface, this);
    watchKeys(this.surface, this);

    const { signal } = this.stop;
    spotlight.addEventListener("light", ({ detail }) => this.light(detail), { signal });
    clock.addEventListener("seek", () => this.followFilm() && this.network.redraw(), { signal });
    if (this.data.slot === "graph") document.addEventListener("keydown", (e) => this.key(e), { signal });
    this.resizing = new ResizeObserver(() => {
      this.network.setSize("100%", "100%");
      this.zoom("fit");
    });
    this.resizing.observe(this.surface);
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
    const { nodes, edges, directed, nextNumber, canvasHeight } = this.data;
    this.surface.style.setProperty("--wanted", `${canvasHeight}px`);
    this.nextNumber = nextNumber;
    this.nodes = new Map(nodes.map((node) => [idOf(node.name), node]));

    const before = this.network.getPositions();
    const moved = [...this.nodes]
      .filter(([id, { x, y }]) => !(Math.hypot(before[id]?.x - x, before[id]?.y - y) < 2))
      .map(([id, { x, y }]) => ({ id, x, y }));
    const lines = edges.map(([u, v]) => this.line(nodes[u].name, nodes[v].name, directed));
    this.values = new Map(this.data.edgeValues.map((value, index) => [lines[index].id, value]));
    const wanted = new Set(lines.map(({ id }) => id));
    // A page may also draw pairs that have no edge, such as a suggested link.
    const imagined = this.data.edgeStyles.map(([u, v]) => ({ ...this.line(u, v), imagined: true }));
    for (const line of imagined) if (!wanted.has(line.id)) lines.push(line), wanted.add(line.id);
    this.edges.remove(this.edges.getIds().filter((id) => !wanted.has(id)));
    this.points.remove(this.points.getIds().filter((id) => !this.nodes.has(id)));
    this.points.update(moved);
    this.edges.update(lines.filter(({ id, imagined }) => this.edges.get(id)?.imagined !== imagined));
    if (!this.drawn || moved.length * 2 > nodes.length || moved.some((at) => !this.inView(at))) this.fit();
    if (!nodes.length) this.fit();
    this.drawn = true;
    this.followFilm();
    this.styleEdges();
    this.network.redraw();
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
    return following.length > 0;
  }

  line(u, v, directed = this.data.directed) {
    const arrows = { to: { enabled: directed, scaleFactor: 0.65 } };
    return { id: JSON.stringify([u, v, directed]), from: idOf(u), to: idOf(v), ends: [u, v], arrows, imagined: false };
  }

  styleEdges() {
    const { ink, accent } = this.colours;
    const width = this.edges.length > 150 ? 1 : 1.8;
    // Widths and dashes that carry a meaning must not shrink away with the zoom.
    const zoomed = Math.max(1, Math.round(7 / this.network.getScale()) / 8);
    const valuedWidth = 1.8 * zoomed;
    const special = new Map((this.data.edgeStyles ?? []).map(([u, v, style]) => [this.line(u, v).id, style]));
    const changed = [];
    const points = this.nodes.size <= MOST_CHECKED ? this.network.getPositions() : {};
    this.valued = [];
    this.edges.forEach(({ id, from, to, look, imagined }) => {
      const ends = [this.nodes.get(from), this.nodes.get(to)];
      const lit = ends.every((node) => this.isLit(node));
      const [style, value, pointed] = [special.get(id) ?? {}, this.values.get(id) ?? {}, id === this.pointed];
      const usual = value.colour ? 0.9 : ends[0].atom ? 0.62 : 0.42;
      const line = {
        colour: pointed ? accent : (style.colour ?? (style.strong ? accent : (value.colour ?? ink))),
        opacity: pointed ? 1 : lit ? (style.opacity ?? usual) : 0.08,
        width: (style.strong ? 2 : 1) * (value.label ? valuedWidth : width) * (value.width ?? 1),
      };
      // Two opposite arrows bow apart, so that each shows its own value.
      const twoWay = this.values.size && from !== to && this.data.directed && this.edges.get(this.line(ends[1].name, ends[0].name).id);
      const smooth = !value.strands && (imagined || twoWay || this.crossesNode(from, to, points)) ? BOWED : false;
      const color = { color: line.colour, opacity: value.centred ? 0 : line.opacity };
      const wanted = { smooth, color, width: line.width, dashes: style.dashes ?? value.dashes?.map((dash) => dash * zoomed) ?? false };
      if (JSON.stringify(wanted) !== look) changed.push({ id, ...wanted, look: JSON.stringify(wanted) });
      if (value.label || value.strands) this.valued.push({ id, from, to, line, value, lit, pointed, selected: ends.some((node) => node.selected) });
    });
    if (changed.length) this.edges.update(changed);
  }

  /** A straight edge through a third node would look like two edges to that node. */
  crossesNode(from, to, points) {
    const [a, b] = [points[from], points[to]];
    if (!a || !b || from === to) return false;
    const [dx, dy] = [b.x - a.x, b.y - a.y];
    return Object.values(points).some(({ x, y }) => {
      const along = ((x - a.x) * dx + (y - a.y) * dy) / (dx * dx + dy * dy);
      return along > 0.01 && along < 0.99 && Math.hypot(a.x + along * dx - x, a.y + along * dy - y) < 0.8 * RADIUS;
    });
  }

  // Drawing

  isLit(node) {
    return this.spot ? this.spot.has(node.name) : !node.faded;
  }

  light(bySlot) {
    const any = Object.values(bySlot ?? {}).some((names) => names.length);
    this.spot = any && bySlot[this.data.slot] ? new Set(bySlot[this.data.slot]) : null;
    this.styleEdges();
    this.network.redraw();
  }

  draw(context) {
    const [points, scale, colours] = [this.network.getPositions(), this.network.getScale(), this.colours];
    if (this.thread) {
      const [from, to] = [points[idOf(this.thread.node.name)], this.thread.to];
      Object.assign(context, { strokeStyle: colours.accent, lineWidth: 2.5 / scale });
      if (from) context.stroke(new Path2D(`M${from.x} ${from.y}L${to.x} ${to.y}`));
    }
    const pointAlong = ({ id }, along) => this.pointAlong(id, along);
    const present = [...this.nodes].filter(([id]) => points[id]);
    if (present.length) drawNodes(context, present, points, { scale, colours, cursor: this.cursor, isLit: (n) => this.isLit(n) });
    this.labels = drawLabels(context, this.placed(points), points, { scale, colours, all: this.data.allLabelled, pointAlong });
  }

  /** The edges that have values, with where their ends are. One may just have been erased. */
  placed(points) {
    return this.valued.filter(({ id }) => this.edges.get(id)).map((edge) => ({ ...edge, a: points[edge.from], b: points[edge.to] }));
  }

  pointAlong(id, along) {
    const { from, to, edgeType } = this.network.body.edges[id];
    // vis-network's loops run up and to the right of their node.
    return from === to ? { x: from.x + 1.5 * RADIUS, y: from.y - 1.5 * RADIUS } : edgeType.getPoint(along);
  }

  /** Light the edge that the mouse or the keyboard is at, and show its label. */
  pointAt(id) {
    if (id === this.pointed) return;
    this.pointed = id;
    this.styleEdges();
    this.network.redraw();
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

  zoom(way) {
    if (way === "fit") this.fit();
    else this.network.moveTo({ scale: this.network.getScale() * (way === "in" ? 1.3 : 1 / 1.3) });
    if (this.values.size) this.styleEdges();
  }

  fit() {
    const points = Object.values(this.network.getPositions());
    const [across, down] = ["x", "y"].map((axis) => {
      const values = points.length ? points.map((point) => point[axis]) : [0];
      const [low, high] = [Math.min(...values), Math.max(...values)];
      return { middle: (low + high) / 2, span: high - low + 4 * RADIUS };
    });
    const { clientWidth, clientHeight } = this.surface;
    const scale = Math.min(MOST_ZOOM * Math.max(1, clientWidth / 520), (clientWidth - (this.data.nodes.some(({ name }) => name.length > 6) ? 84 : 44)) / across.span, (clientHeight - (this.data.key ? 60 : 44)) / down.span);
    if (scale > 0) this.network.moveTo({ position: { x: across.middle, y: down.middle }, scale: points.length ? scale : 1 });
  }

  inView(point) {
    const { x, y } = this.network.canvasToDOM(point);
    return x > 0 && y > 0 && x < this.surface.clientWidth && y < this.surface.clientHeight;
  }

  /** The spot in the graph's own units, and the node there or within `reach` pixels. */
  locate(screen, reach) {
    const [world, scale] = [this.network.DOMtoCanvas(screen), this.network.getScale()];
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
