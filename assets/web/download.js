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
    // Boxes now have fixed sizes, and words that only just fit must not wrap when they are enlarged.
    copies[index].style.fontSize = `${0.97 * parseFloat(style.fontSize)}px`;
  }
  const { width, height } = original.getBoundingClientRect();
  const holder = document.createElement("div");
  holder.innerHTML = `<svg viewBox="0 0 ${width} ${height}"><foreignObject width="${width}" height="${height}"/></svg>`;
  holder.querySelector("foreignObject").append(copy);
  holder.firstChild.dataset.paper = theme(original).paper;
  return holder.firstChild;
}

/** An image cannot load the page's fonts, and in a wider stand-in words wrap and push rows out of it. */
async function fontsInUse() {
  const plain = (family) => family.replaceAll('"', "");
  const loaded = new Set([...document.fonts].filter(({ status }) => status === "loaded").map(({ family }) => plain(family)));
  const sheets = [...document.styleSheets].filter(({ href }) => !href || href.startsWith(location.origin));
  const faces = sheets.flatMap((sheet) => [...sheet.cssRules]).filter((rule) => {
    const family = rule instanceof CSSFontFaceRule && plain(rule.style.getPropertyValue("font-family"));
    return loaded.has(family) && !family.startsWith("Material"); // those are Streamlit's icons
  });
  const inline = async ({ cssText, parentStyleSheet }) => {
    const [source, address] = cssText.match(/src: url\("(.*?)"\)[^;]*/);
    const file = await (await fetch(new URL(address, parentStyleSheet.href ?? location))).blob();
    const reader = new FileReader();
    await new Promise((resolve) => ((reader.onloadend = resolve), reader.readAsDataURL(file)));
    return cssText.replace(source, `src: url("${reader.result}")`);
  };
  // Without the server, a picture in another font is better than none.
  return (await Promise.all(faces.map((face) => inline(face).catch(() => "")))).join("");
}

/** A copy that needs no page around it: as the text of a file, and as an image. */
export function standalone(original, fonts = "", margin = MARGIN) {
  const svg = original.cloneNode(true);
  const [, , inner, innerHeight] = svg.getAttribute("viewBox").split(" ").map(Number);
  const [width, height] = [inner + 2 * margin, innerHeight + 2 * margin];
  const pixels = { width: WIDTH, height: Math.round((WIDTH * height) / width) };
  const set = (element, values) => Object.entries(values).forEach(([k, v]) => element.setAttribute(k, v));
  set(svg, { ...pixels, viewBox: `${-margin} ${-margin} ${width} ${height}`, color: INK, style: "" });
  const paper = document.createElementNS(svg.namespaceURI, "rect");
  set(paper, { x: -margin, y: -margin, width, height, fill: original.dataset?.paper ?? "#fff" });
  svg.prepend(paper);
  if (fonts) svg.prepend(Object.assign(document.createElementNS(svg.namespaceURI, "style"), { textContent: fonts }));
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
  const { text, image, pixels } = standalone(original, format === "PNG" ? await fontsInUse() : "");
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
