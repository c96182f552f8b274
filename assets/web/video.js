// Saves a film as a video for a slide: its sentence, and under that its pictures.

import { INK, offer, standalone } from "./download.js";
import { theme } from "./libraries.js";

const [WIDTH, HEIGHT, MARGIN, LINE] = [1280, 720, 24, 32];
const REST = 1; // seconds at each end
const FORMATS = ["video/mp4;codecs=avc1", "video/webm"]; // slide programs know the first best

/** The browser's encoder goes by the clock, so this takes as long as the film does. */
export async function record(film) {
  const screen = Object.assign(document.createElement("canvas"), { width: WIDTH, height: HEIGHT });
  const mimeType = FORMATS.find((format) => MediaRecorder.isTypeSupported(format)) ?? "video/mp4";
  const recorder = new MediaRecorder(screen.captureStream(30), { mimeType, videoBitsPerSecond: 5e6 });
  const file = new Promise((resolve) => (recorder.ondataavailable = ({ data }) => resolve(data)));
  let [position, rested, then] = [0, 0, performance.now()];
  while (rested < 2 * REST && !film.stop.signal.aborted) {
    film.seek(position);
    await new Promise(requestAnimationFrame);
    await draw(screen.getContext("2d"), film);
    if (recorder.state === "inactive") recorder.start();
    const seconds = Math.min(-(then - (then = performance.now())) / 1000, 0.25);
    if (rested < REST || position >= film.last) rested += seconds;
    else position = film.after(position, seconds);
  }
  recorder.stop();
  if (!film.stop.signal.aborted) offer(await file, mimeType.includes("mp4") ? "mp4" : "webm");
}

/** The pictures lie as they do on the page. A film that has none takes place on the canvases. */
async function draw(context, { root, onCanvas, slider }) {
  const parts = [...(onCanvas ? document.querySelectorAll(".sketch canvas") : root.querySelectorAll("svg.picture"))];
  const shown = parts.filter((part) => part.checkVisibility());
  const boxes = shown.map((part) => part.getBoundingClientRect());
  const [words, stop] = [root.querySelector(".answer")?.textContent ?? "", slider.ariaValueText];
  const images = onCanvas ? shown : await Promise.all(shown.map((svg) => standalone(svg, "", 0).image()));
  const { paper, ink, font } = { ...theme(root), ...(!onCanvas && { paper: "#fff", ink: INK }) };
  context.fillStyle = paper;
  context.fillRect(0, 0, WIDTH, HEIGHT);
  Object.assign(context, { fillStyle: ink, font: `${0.8 * LINE}px ${font}`, textBaseline: "top" });
  const lines = wrapped(context, words);
  lines.forEach((text, row) => context.fillText(text, MARGIN, MARGIN + row * LINE));
  context.font = `600 ${0.6 * LINE}px ${font}`;
  context.fillText(stop, MARGIN, HEIGHT - LINE);

  const edge = (pick, side) => pick(...boxes.map((box) => box[side]));
  const [left, top] = [edge(Math.min, "left"), edge(Math.min, "top")];
  const [width, height] = [edge(Math.max, "right") - left, edge(Math.max, "bottom") - top];
  const start = MARGIN + Math.max(lines.length, 2) * LINE;
  const room = HEIGHT - start - LINE - 4;
  const scale = Math.min((WIDTH - 2 * MARGIN) / width, room / height);
  const [x, y] = [(WIDTH - scale * width) / 2, start + (room - scale * height) / 2];
  for (const [index, box] of boxes.entries()) {
    context.drawImage(images[index], x + scale * (box.left - left), y + scale * (box.top - top), scale * box.width, scale * box.height);
  }
}

function wrapped(context, text) {
  const lines = [""];
  for (const word of text.trim().split(/\s+/)) {
    if (context.measureText(lines.at(-1) + word).width > WIDTH - 2 * MARGIN) lines.push("");
    lines[lines.length - 1] += `${word} `;
  }
  return lines;
}
