/** The pair and rate to speak of: the difference that is surest to be large. See disparities.py. */

import { asRead } from "./figures.js";

/** @import {ChartData, Live, LiveGroup, Rate} from "./types.js" */

/**
 * @typedef {object} Disparity `most` has a higher share than `least`, as people read the rate.
 * @property {Rate} rate
 * @property {LiveGroup} most
 * @property {LiveGroup} least
 * @property {number} gap
 * @property {number} low The lower limit of the gap.
 */

/**
 * The harmful mistake comes first where it surely differs.
 * @type {(chart: ChartData, live: Live) => Disparity | undefined}
 */
export function leading(chart, live) {
  const compared = live.groups.filter((group) => !group.reportedOnly);
  const found = chart.gapRates.flatMap((rate) => surest(compared, rate, chart.sureness));
  found.sort((a, b) => b.low - a.low);
  return found.find(({ rate, low }) => rate === chart.harm && low > 0) ?? found[0];
}

/** @type {(groups: LiveGroup[], rate: Rate, z: number) => Disparity[]} */
function surest(groups, rate, z) {
  const measured = groups
    .filter((group) => group[rate] !== null)
    .map((group) => {
      const share = Number(asRead(group, rate));
      const size = group.sizes[rate];
      return { group, share, down: arm(share, size, z), up: arm(1 - share, size, z) };
    });
  /** @type {Disparity[]} */
  let best = [];
  for (const most of measured) {
    for (const least of measured) {
      const gap = most.share - least.share;
      const low = gap - Math.hypot(most.down, least.up);
      if (most !== least && gap >= 0 && !(best[0]?.low >= low)) {
        best = [{ rate, most: most.group, least: least.group, gap, low }];
      }
    }
  }
  return best;
}

/**
 * How far below a share its lower limit lies. Wilson's limit with a continuity correction is close
 * to Python's exact one, and quick enough for a drag. It ranks pairs, and decides whether the
 * headline says that a gap could be chance.
 * @type {(share: number, size: number, z: number) => number}
 */
function arm(share, size, z) {
  const centre = Math.max(share - 0.5 / size, 0);
  const reach = z * Math.sqrt((centre * (1 - centre)) / size + (z / (2 * size)) ** 2);
  return share - (centre + z ** 2 / (2 * size) - reach) / (1 + z ** 2 / size);
}
