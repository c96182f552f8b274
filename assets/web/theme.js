// Streamlit keeps the chosen theme under the address that the tab first opened, so a reload on
// another page would lose it. This hands the choice to every page's address.

import { embedded } from "./device.js";

const keyOf = (address) => `stActiveTheme-${new URL(address, location).pathname}-v2`;
const chosenKey = keyOf(performance.getEntriesByType("navigation")[0]?.name ?? location);
let addresses = [];
let shared;

export function shareTheme(pages = addresses) {
  addresses = pages;
  // Dialogs and menus are outside the app's element, and would always count as light.
  document.body.style.colorScheme = getComputedStyle(document.querySelector(".stApp")).colorScheme;
  try {
    const theme = embedded ? null : localStorage.getItem(chosenKey);
    if (theme && theme !== shared) for (const address of pages) localStorage.setItem(keyOf(address), theme);
    shared = theme;
  } catch {} // the browser may deny all storage
}

addEventListener("pagehide", () => shareTheme());
addEventListener("visibilitychange", () => shareTheme());
