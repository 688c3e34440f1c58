// Requests to the server and the style sheet, for both the page and the compact view.
import { ask } from "../live/api.js";
import { el } from "../live/dom.js";

/** @type {import("./types.js").Ask} */
export const askSignal = (action, request) => ask("signal", action, request);

/** @returns {HTMLLinkElement} */
export const styleSheet = () =>
  el("link", { rel: "stylesheet", href: new URL("signal.css", import.meta.url) });
