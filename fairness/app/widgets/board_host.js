/** @import {Data} from "../../board/web/types.js" */

/** @type {Promise<boolean> | undefined} */
let pageHasPlotly;

/**
 * Whether the board can use Streamlit's own Plotly, since a second copy takes a second to load.
 * That is worth waiting for while the hidden chart of `load_scripts` is yet to be drawn.
 */
async function streamlitHasPlotly() {
  while (document.querySelector(".st-key-plotly_loader:not(:has(.stPlotlyChart))")) {
    if ("Plotly" in window) break;
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  return "Plotly" in window;
}

/**
 * Ask for one of the board's files now. Its modules would find each other only a level at a time.
 * @param {URL} file
 */
function preload({ href }) {
  const kind = href.endsWith(".css") ? { rel: "preload", as: "style" } : { rel: "modulepreload" };
  document.head.append(Object.assign(document.createElement("link"), { href, ...kind }));
}

/**
 * Streamlit calls this on every run, and later calls the clean-up that it returns.
 * @param {object} run
 * @param {Data & {main: string, files?: string}} run.data
 * @param {HTMLElement} run.parentElement
 * @param {Function} run.setStateValue
 */
export default async function host({ data, parentElement, setStateValue }) {
  const main = new URL(data.main, document.baseURI);
  for (const name of data.files?.split(" ") ?? []) preload(new URL(name, main));
  /** @type {typeof import("../../board/web/main.js")} */
  const board = await import(main.href);
  if (!data.key) return undefined;
  if (!data.layout) return board.showHeading(parentElement, data);
  const plotly = (await (pageHasPlotly ??= streamlitHasPlotly())) ? undefined : data.plotly;
  const page = '[data-testid="stMainBlockContainer"]';
  const kept = { ...data, plotly, memory: sessionStorage };
  return board.showBoard(parentElement, kept, (commit) => setStateValue("commit", commit), page);
}
