// The exported page. ui/views/standalone.py joins this to the modules that it needs.

import { Drawing } from "./drawing.js";

const surface = document.getElementById("graph");
const drawing = Object.assign(new Drawing(), {
  data: JSON.parse(document.getElementById("data").textContent),
  colours: { ink: "#1d2233", paper: "#ffffff", accent: "#4350c8", font: "sans-serif" },
});
document.getElementById("key").innerHTML = drawing.data.key; // Python has escaped it
drawing.attach(surface);
drawing.show();
new ResizeObserver(() => drawing.resize()).observe(surface);

// Pointing shows a name or an edge's value that had no room.
surface.addEventListener("pointermove", ({ clientX: x, clientY: y }) => {
  const node = drawing.nodes.get(drawing.network.getNodeAt({ x, y }));
  surface.title = node?.name ?? "";
  drawing.pointAt(node ? undefined : drawing.network.getEdgeAt({ x, y }));
});
