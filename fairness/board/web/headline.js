/** What the model decides, and then what the policy does to the groups. */

import { html, setText } from "./dom.js";
import { asRead, NO_GAP } from "./figures.js";
import { capitalised, number, percent } from "./format.js";
import { leading } from "./leading.js";

/** @import {Live, LiveGroup, Panel, Rate, ChartData} from "./types.js" */

const LONGEST_NAME = 48;
const LENGTH_STEP = 12;

/** @type {Panel} */
export function headline(element, { chart, show }) {
  const [lead, finding] = [html("span", { class: "eo-lead" }), html("span", { class: "eo-says" })];
  lead.append(`${chart.words.decides} `);
  if (show.has("folded")) {
    const [name, asks] = chart.words.criterion;
    lead.append(html("b", {}, name), `${asks} `);
  }
  element.replaceChildren(lead, finding);
  return (live) => {
    const text = sentence(chart, live);
    setText(finding, text);
    // A longer sentence is set smaller, since a taller one would move the chart under the pointer.
    const length = Math.ceil(text.length / LENGTH_STEP) * LENGTH_STEP;
    finding.style.setProperty("--eo-length", String(length));
  };
}

/** @type {(chart: ChartData, live: Live) => string} */
function sentence(chart, live) {
  if (live.selection_rate === 0 || live.selection_rate === 1) {
    const who = live.selection_rate ? "Everybody" : "Nobody";
    return `${who} is ${chart.words.rates.selection_rate}, so this policy decides nothing.`;
  }
  if (live.gap === null) {
    return `${percent(live.accuracy, 0)} of decisions are right. There is no gap to measure.`;
  }
  if (live.gap < NO_GAP) return equal(chart, live);
  const { rate, most, least, gap, low } = leading(chart, live);
  const said = unequal(chart, rate, most, least, low > 0);
  const [widest] = live.spreads;
  const isSmall = [widest.low, widest.high].some((g) => counted(g, widest.rate) < chart.fewPeople);
  return isSmall && gap < widest.gap ? `${said} Small groups differ more.` : said;
}

/** @type {(group: LiveGroup, rate: Rate) => number} The people that a rate is a share of. */
function counted({ positives, negatives }, rate) {
  return { tpr: positives, fpr: negatives, selection_rate: positives + negatives }[rate];
}

/** @type {(chart: ChartData, live: Live) => string} */
function equal(chart, { groups, useless }) {
  if (useless) return "The rates are equal, but one answer for everyone would do about as well.";
  const inGap = groups.filter((group) => !group.reportedOnly);
  const [first, ...others] = chart.gapRates.flatMap((rate) =>
    inGap
      .filter((group) => group[rate] !== null)
      .slice(0, 1)
      .map((group) => `${chart.words.rates[rate]} ${percent(asRead(group, rate), 0)}`),
  );
  const whom = inGap.length < groups.length ? "every group in the gap" : "every group";
  // Equality on the rows that tuned the policy is no promise about other people.
  return `In these rows, ${whom} is ${[`${first} of the time`, ...others].join(" and ")}.`;
}

/** @type {(chart: ChartData, rate: Rate, most: LiveGroup, least: LiveGroup, isSure: boolean) => string} */
function unequal({ words, fewPeople, harm }, rate, most, least, isSure) {
  const shown = (/** @type {number} */ digits) =>
    [most, least].map((group) => percent(asRead(group, rate), digits));
  const [more, less] = new Set(shown(0)).size > 1 ? shown(0) : shown(1);
  const who = { tpr: ` who ${words.positive}`, fpr: ` who ${words.negative}` }[rate];
  // The other mistake is a benefit, and selection harms exactly where a wrong flag does.
  const harms = harm === (rate === "selection_rate" ? "fpr" : rate);
  const fare = `${capitalised(members(most))} fare ${harms ? "worse" : "better"}`;
  const subject = isSure
    ? `${fare}: ${who ? `those${who}` : "they"}`
    : `The gap could be chance: ${members(most)}${who ?? ""}`;
  const [ofMost, ofLeast] = [most, least].map((group) =>
    counted(group, rate) < fewPeople ? ` (of only ${number(counted(group, rate))})` : "",
  );
  const first = `${subject} are ${words.rates[rate]} ${more} of the time${ofMost}`;
  // A name that ends in a digit would run into the percentage.
  const name = members(least);
  const rest = less + ofLeast;
  const second = /\d$/.test(name) ? `against ${rest} for ${name}` : `${name} ${rest}`;
  return `${first}, ${second}.`;
}

/** @param {LiveGroup} group */
function members(group) {
  const letters = [...group.members];
  if (letters.length <= LONGEST_NAME) return group.members;
  return `${letters.slice(0, LONGEST_NAME - 8).join("")}…${letters.slice(-7).join("")}`;
}
