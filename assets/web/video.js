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
    await draw(screen.getContext("2d"), film.root);
    if (recorder.state === "inactive") recorder.start();
    const seconds = Math.min(-(then - (then = performance.now())) / 1000, 0.25);
    if (rested < REST || position >= film.last) rested += seconds;
    else position = film.after(position, seconds);
  }
  recorder.stop();
  if (!film.stop.signal.aborted) offer(await file, mimeType.includes("mp4") ? "mp4" : "webm");
}

/** A film without pictures of its own takes place on the canvases, in the page's colours. */
async function draw(context, root) {
  const pictures = [...root.querySelectorAll("svg.picture")].filter((svg) => svg.checkVisibility());
  const images = pictures.length
    ? await Promise.all(pictures.map((svg) => standalone(svg).image()))
    : [...document.querySelectorAll(".sketch canvas")];
  const { paper, ink, font } = { ...theme(root), ...(pictures.length && { paper: "#fff", ink: INK }) };
  context.fillStyle = paper;
  context.fillRect(0, 0, WIDTH, HEIGHT);
  Object.assign(context, { fillStyle: ink, font: `${0.8 * LINE}px ${font}`, textBaseline: "top" });
  const lines = wrapped(context, root.querySelector(".answer")?.textContent ?? "");
  lines.forEach((text, row) => context.fillText(text, MARGIN, MARGIN + row * LINE));

  const top = MARGIN + Math.max(lines.length, 2) * LINE;
  const stacked = pictures.length > 1 && pictures[1].getBoundingClientRect().top >= pictures[0].getBoundingClientRect().bottom - 1;
  const [along, across] = stacked ? ["height", "width"] : ["width", "height"];
  const room = { width: WIDTH - 2 * MARGIN, height: HEIGHT - top - MARGIN };
  const length = images.reduce((sum, image) => sum + image[along] / image[across], 0);
  const breadth = Math.min(room[across], room[along] / length);
  const corner = { [along]: (room[along] - breadth * length) / 2, [across]: (room[across] - breadth) / 2 };
  for (const image of images) {
    const scale = breadth / image[across];
    context.drawImage(image, MARGIN + corner.width, top + corner.height, scale * image.width, scale * image.height);
    corner[along] += scale * image[along];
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
