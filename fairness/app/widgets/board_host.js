/** @import {Data} from "../../board/web/types.js" */

/**
 * Streamlit calls this on every run, and later calls the clean-up that it returns.
 * @param {{data: Data & {main: string}, parentElement: HTMLElement, setStateValue: Function}} run
 */
export default async function host({ data, parentElement, setStateValue }) {
  const main = new URL(data.main, document.baseURI);
  if (!data.key) {
    // There is nothing to draw yet, so the largest script goes first.
    /** @type {typeof import("../../board/web/plot.js")} */
    const plot = await import(new URL("plot.js", main).href);
    plot.loadPlotly(data.plotly);
  }
  /** @type {typeof import("../../board/web/main.js")} */
  const board = await import(main.href);
  if (!data.key) return undefined;
  if (!data.layout) return board.showHeading(parentElement, data);
  const page = '[data-testid="stMainBlockContainer"]';
  const kept = { ...data, memory: sessionStorage };
  return board.showBoard(parentElement, kept, (commit) => setStateValue("commit", commit), page);
}
