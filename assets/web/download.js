// Saves a picture as SVG or PNG, dark on white and 1920 pixels wide, whatever the page's theme.

import { theme } from "./libraries.js";

const WIDTH = 1920;
export const INK = "#1d2233";
const MARGIN = 16;

/** `draw` returns an SVG element, or a promise of one. */
export function downloadButtons(draw, formats = ["SVG", "PNG"]) {
  const bar = Object.assign(document.createElement("div"), { className: "downloads" });
  for (const format of formats) {
    const button = bar.appendChild(document.createElement("button"));
    Object.assign(button, { textContent: format, ariaLabel: `Save this picture as ${format}` });
    button.onclick = async () => save(await draw(), format);
  }
  return bar;
}

export async function chartAsSvg(figure) {
  const { data, layout } = JSON.parse(figure);
  layout.font.color = INK;
  const address = await Plotly.toImage({ data, layout }, { format: "svg", width: 860, height: layout.height });
  const text = decodeURIComponent(address.slice(address.indexOf(",") + 1));
  return new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
}

/** Tables and cards are HTML. Inside an SVG, with their styles written out, they can become a PNG. */
export function tableAsSvg(original) {
  const copy = original.cloneNode(true);
  const copies = [copy, ...copy.querySelectorAll("*")];
  for (const [index, element] of [original, ...original.querySelectorAll("*")].entries()) {
    const style = getComputedStyle(element);
    for (const name of style) if (!name.startsWith("-")) copies[index].style.setProperty(name, style.getPropertyValue(name));
    // The picture cannot load the page's font, and its stand-in runs wider.
    copies[index].style.fontSize = `${0.88 * parseFloat(style.fontSize)}px`;
  }
  const { width, height } = original.getBoundingClientRect();
  const holder = document.createElement("div");
  holder.innerHTML = `<svg viewBox="0 0 ${width} ${height}"><foreignObject width="${width}" height="${height}"/></svg>`;
  holder.querySelector("foreignObject").append(copy);
  holder.firstChild.dataset.paper = theme(original).paper;
  return holder.firstChild;
}

/** A copy that needs no page around it: as the text of a file, and as an image. */
export function standalone(original) {
  const svg = original.cloneNode(true);
  const [, , inner, innerHeight] = svg.getAttribute("viewBox").split(" ").map(Number);
  const [width, height] = [inner + 2 * MARGIN, innerHeight + 2 * MARGIN];
  const pixels = { width: WIDTH, height: Math.round((WIDTH * height) / width) };
  const set = (element, values) => Object.entries(values).forEach(([k, v]) => element.setAttribute(k, v));
  set(svg, { ...pixels, viewBox: `${-MARGIN} ${-MARGIN} ${width} ${height}`, color: INK, style: "" });
  const paper = document.createElementNS(svg.namespaceURI, "rect");
  set(paper, { x: -MARGIN, y: -MARGIN, width, height, fill: original.dataset?.paper ?? "#fff" });
  svg.prepend(paper);
  // Slide programs know neither CSS variables nor currentColor.
  for (const element of svg.querySelectorAll("*")) {
    for (const { name, value } of [...element.attributes]) {
      if (name.startsWith("data-")) element.removeAttribute(name);
      else if (["style", "fill", "stroke"].includes(name)) {
        element.setAttribute(name, value.replace(/var\([^,]+, *([^)]+)\)/g, "$1").replace("currentColor", INK));
      }
    }
  }
  // XML has no way to write most control characters, which a name may hold.
  const text = new XMLSerializer().serializeToString(svg).replace(/[\x00-\x08\x0b\x0c\x0e-\x1f]/g, "\ufffd");
  const image = async () => {
    const made = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
    return made.decode().then(() => made);
  };
  return { text, image, pixels };
}

async function save(original, format) {
  const { text, image, pixels } = standalone(original);
  if (format === "SVG") return offer(new Blob([text], { type: "image/svg+xml" }), "svg");
  const canvas = Object.assign(document.createElement("canvas"), pixels);
  canvas.getContext("2d").drawImage(await image(), 0, 0);
  canvas.toBlob((file) => offer(file, "png"));
}

export function offer(file, extension) {
  const link = { href: URL.createObjectURL(file), download: `gnn-sketchpad.${extension}` };
  Object.assign(document.createElement("a"), link).click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}
