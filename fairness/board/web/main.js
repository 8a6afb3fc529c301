/** What a host calls, again whenever it has new data. One board is kept for each element. */

import { Board, boardId } from "./board.js";
import { html } from "./dom.js";
import { loadPlotly } from "./plot.js";
import { styled } from "./styles.js";

/** @import {Data, ChartData} from "./types.js" */

/** @type {Map<string, ChartData>} The latest chart under each key. */
const charts = new Map();
/** @type {Map<string, HTMLElement>} */
const headings = new Map();
/** @type {Map<string, number>} When Python sent the latest data under each key. */
const latest = new Map();
/** @type {WeakMap<HTMLElement, Board>} */
const boards = new WeakMap();

/**
 * While scripts load, calls can overtake each other, so only the latest draws. The clean-up that
 * is returned does nothing while the element is still on the page.
 * @param {HTMLElement} parentElement
 * @param {Data} data
 * @param {(commit: object) => void} send Takes edits to `Exchange.receive`, in edits.py.
 * @param {string} [page] Selects the ancestor whose top `--eo-top` is measured from.
 */
export async function showBoard(parentElement, data, send, page = "body") {
  loadPlotly(data.plotly);
  if (data.sent >= (latest.get(data.key) ?? 0)) {
    latest.set(data.key, data.sent);
    if (data.chart && charts.get(data.key)?.id !== data.chartId) {
      charts.set(data.key, { ...JSON.parse(data.chart), id: data.chartId });
    }
  }
  await styled;
  const scripts = data.layout.scripts.map((url) => import(new URL(url, document.baseURI).href));
  const extras = data.panels ?? (await Promise.all(scripts)).map((module) => module.default);
  const chart = charts.get(data.key);
  if (chart?.id === data.chartId && latest.get(data.key) === data.sent) {
    let board = boards.get(parentElement);
    if (board?.id !== boardId(data)) {
      board?.remove();
      board = new Board(parentElement, chart, data, extras, headingFor(data.key), page);
      boards.set(parentElement, board);
    }
    board.receive(data, send);
  }
  return () => {
    if (parentElement.isConnected) return;
    boards.get(parentElement)?.remove();
    boards.delete(parentElement);
  };
}

/** @param {string} key */
function headingFor(key) {
  const heading = headings.get(key) ?? html("h1", { class: "eo-headline" });
  headings.set(key, heading);
  return heading;
}

/**
 * A board's headline, shown apart from it so that the host's own controls can go between.
 * @type {(parent: HTMLElement, data: Pick<Data, "key">) => Promise<() => void>}
 */
export async function showHeading(parent, { key }) {
  await styled;
  const heading = headingFor(key);
  if (!parent.contains(heading)) parent.append(html("div", { class: "eo-heading" }, heading));
  return () => parent.isConnected || heading.replaceChildren();
}
