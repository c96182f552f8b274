// Turns mouse and touch into edits. One finger scrolls the page unless it holds a node, and two move the view.

const TAP_SLOP = 6; // pixels that a tap may wander

export function watchGestures(surface, canvas) {
  let press = null;
  let tappedEdge;
  const locate = (event) => {
    const { left, top } = surface.getBoundingClientRect();
    const screen = { x: event.clientX - left, y: event.clientY - top };
    return { screen, ...canvas.locate(screen, event.pointerType === "touch" ? 18 : 8) };
  };
  const drop = () => {
    press = null;
    canvas.showThread(null);
  };

  surface.addEventListener("pointerdown", (event) => {
    // A second finger means a pinch, which is vis-network's business.
    if (!event.isPrimary || event.button !== 0) return drop();
    press = { ...locate(event), moved: false };
    const holds = canvas.tool === "select" ? canvas.network.getNodeAt(press.screen) : canvas.tool !== "erase" && press.node;
    press.swipes = event.pointerType === "touch" && !holds;
    if (canvas.tool !== "select") event.target.setPointerCapture(event.pointerId);
    if (canvas.tool === "paint" && press.node) canvas.paint(press.node);
  }, true);

  surface.addEventListener("pointermove", (event) => {
    const now = locate(event);
    surface.title = now.node?.name ?? "";
    const forEdges = !press && !now.node && ["select", "erase"].includes(canvas.tool);
    canvas.pointAt(forEdges ? canvas.edgeAt(now.screen) : undefined);
    canvas.announce(press ? null : now.node);
    surface.classList.toggle("over-node", Boolean(now.node ?? canvas.pointed));
    if (!press) return;
    if (press.swipes) event.stopPropagation(); // or vis-network would pan
    press.moved ||= Math.hypot(now.screen.x - press.screen.x, now.screen.y - press.screen.y) > TAP_SLOP;
    if (canvas.tool === "draw" && press.node && press.moved) canvas.showThread(press.node, now.world);
    if (canvas.tool === "paint" && now.node && now.node.name !== press.node?.name) {
      canvas.paint((press.node = now.node));
    }
  }, true);

  surface.addEventListener("pointerup", (event) => {
    if (!press) return;
    const [from, to] = [press, locate(event)];
    drop();
    tappedEdge = canvas.tool === "select" && !from.moved && !from.node ? canvas.edgeAt(to.screen) : undefined;
    if (canvas.tool === "erase") {
      if (!from.moved) canvas.erase(to.node, to.screen);
    } else if (!from.moved && from.node) {
      if (canvas.tool !== "paint") canvas.select(from.node);
    } else if (canvas.tool === "draw") {
      if (!from.moved) canvas.add(to.world);
      else if (from.node && !to.node) canvas.add(to.world, from.node);
      else if (from.node && from.node.name !== to.node.name) canvas.connect(from.node, to.node);
    }
  }, true);

  let between; // two fingers
  surface.addEventListener("touchstart", () => (between = null), { passive: true });
  surface.addEventListener("touchmove", (event) => {
    const [a, b] = event.touches;
    if (event.cancelable && (b || (press && !press.swipes))) event.preventDefault();
    const now = b && { x: (a.clientX + b.clientX) / 2, y: (a.clientY + b.clientY) / 2 };
    if (now && between) canvas.pan(now.x - between.x, now.y - between.y);
    between = now;
  }, { passive: false });

  // Only by the time of the click has the browser finished moving the focus.
  surface.addEventListener("click", () => canvas.editValue(tappedEdge));
  surface.addEventListener("pointerleave", () => (canvas.pointAt(undefined), canvas.announce(null)));
  surface.addEventListener("pointercancel", drop, true);
  // The wheel scrolls the page. With Ctrl, which a trackpad's pinch also sends, it zooms.
  surface.addEventListener("wheel", (event) => event.ctrlKey || event.stopPropagation(), true);
}
