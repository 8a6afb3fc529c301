/** A host with no Python behind it. It answers each edit from what was worked out beforehand. */

import { plainRule, ruleAt } from "./editor.js";
import { nearest } from "./geometry.js";
import { showBoard } from "./main.js";

/** @import {ChartData, Data, Point, PolicyState, Rule, Stop} from "./types.js" */

/**
 * @typedef {object} Prepared A chart, and the answers that need a solver. See coarse.py.
 * @property {string} id
 * @property {ChartData} chart
 * @property {PolicyState["useful"]} useful
 * @property {Rule[][]} crossings The rules that adopt each of the chart's crossings.
 * @property {{at: Point, rules: Rule[]}[]} points Where the shared point can rest; if none, anywhere.
 */
/** @typedef {Pick<PolicyState, "move" | "rules" | "together"> & Partial<PolicyState>} Position */
/** @typedef {{crossing: number} | {point: Point} | {group: number | null, cutoff: string}} Edit */
/** @typedef {Pick<Data, "key" | "layout" | "extras" | "panels" | "memory">} Look */

let clock = 0;

export class OfflineHost {
  #epoch = 0;
  #lastEdit = 0;

  /**
   * @param {HTMLElement} element
   * @param {(position: Position, edit: Edit) => Position} [onEdit] May add to the answer.
   */
  constructor(element, onEdit = (position) => position) {
    this.element = element;
    this.onEdit = onEdit;
  }

  /**
   * Show a position, in place of whatever is being dragged.
   * @param {Prepared} prepared
   * @param {Position} position
   * @param {Look} look
   */
  show(prepared, position, look) {
    this.#epoch++;
    return this.#draw(prepared, position, look);
  }

  /** @type {(prepared: Prepared, position: Position, look: Look) => Promise<unknown>} */
  #draw(prepared, position, look) {
    const counters = { epoch: this.#epoch, lastEdit: this.#lastEdit };
    const unsaid = { heldOut: null, price: null, notices: [] };
    const state = { ...unsaid, ...position, ...counters, useful: prepared.useful };
    const chart = JSON.stringify(prepared.chart);
    /** @param {any} commit */
    const send = ({ epoch, edits }) => {
      if (epoch !== this.#epoch) return;
      for (const edit of edits) {
        if (edit.number <= this.#lastEdit) continue;
        this.#lastEdit = edit.number;
        position = this.onEdit({ ...position, ...answer(prepared, position, edit) }, edit);
      }
      this.#draw(prepared, position, look);
    };
    const data = { ...look, sent: ++clock, chartId: prepared.id, chart, state };
    return showBoard(this.element, data, send);
  }
}

/**
 * What `_edited`, in edits.py, would make of an edit.
 * @param {Prepared} prepared
 * @param {Position} position
 * @param {Edit} edit
 * @returns {Pick<Position, "rules" | "together">}
 */
export function answer({ chart, crossings, points }, position, edit) {
  if ("crossing" in edit) return { rules: crossings[edit.crossing], together: false };
  if ("point" in edit) {
    const rules = points.length
      ? restingPoint(points, position, edit.point).rules
      : chart.groups.map((group) => ruleAt(group, edit.point));
    return { rules, together: false };
  }
  const together = edit.group === null;
  const rules = position.rules.map((rule, index) => {
    if (!together && index !== edit.group) return rule;
    return plainRule(restingStop(chart, position, index, together, Number(edit.cutoff)));
  });
  return { rules, together };
}

/**
 * A dragged cutoff is a stop already. A typed one goes to the nearest, since only those have counts.
 * @type {(chart: ChartData, position: Position, index: number, together: boolean, wanted: number) => Stop}
 */
function restingStop(chart, position, index, together, wanted) {
  if (wanted === Infinity) return { cutoff: wanted, tp: 0, fp: 0 };
  const { cutoff, tp, fp } = chart.groups[index].stops;
  const shared = new Set(chart.sharedCutoffs);
  const steps = !together || position.together ? (position.rules[index].steps ?? []) : [];
  const stops = cutoff
    .map((value, at) => ({ cutoff: value, tp: tp[at], fp: fp[at] }))
    .filter((stop) => !together || shared.has(stop.cutoff))
    .concat(steps.filter((step) => step.tp !== undefined));
  return nearest(stops, (stop) => Math.abs(stop.cutoff - wanted));
}

/**
 * The nearest point in the direction of the move, so that one press of a key gets somewhere.
 * @type {(points: Prepared["points"], position: Position, wanted: Point) => Prepared["points"][0]}
 */
function restingPoint(points, { rules }, [x, y]) {
  const from = points.find((point) => point.rules === rules)?.at;
  /** @param {{at: Point}} point */
  const isAhead = ({ at }) =>
    !from || (at[0] - from[0]) * (x - from[0]) + (at[1] - from[1]) * (y - from[1]) > 0;
  const ahead = points.filter(isAhead);
  return nearest(ahead.length ? ahead : points, ({ at }) => Math.hypot(at[0] - x, at[1] - y));
}
