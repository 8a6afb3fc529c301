/** The shapes that the modules share. Cutoffs are on scores where higher means positive. */

/** @typedef {"each" | "all" | "shared"} Move */
/** @typedef {"tpr" | "fpr" | "selection_rate"} Rate */
/** @typedef {[number, number]} Point A false and a true positive rate, or a place in pixels. */

/**
 * @typedef {object} Stop A cutoff, with Python's exact counts of the people that it selects.
 * @property {number} cutoff Infinity selects nobody.
 * @property {number} tp
 * @property {number} fp
 */

/**
 * @typedef {object} Group
 * @property {string} name
 * @property {string} members The group's people, inside a sentence.
 * @property {string} colour
 * @property {string} glyph
 * @property {number} positives
 * @property {number} negatives
 * @property {Record<Rate, number>} sizes The independent people that each rate rests on.
 * @property {boolean} reportedOnly
 * @property {boolean} [withheld] So small that a file gives only its totals. See coarse.py.
 * @property {{cutoff: number[], tp: number[], fp: number[]}} stops Falling, after "nobody".
 * @property {{positives: number[], negatives: number[]}} bars People in each bin of the axis.
 * @property {Point[] | null} reach What it can reach, if the shared region may lie outside that.
 */

/**
 * @typedef {object} ChartData What no drag changes. See chart_data.py.
 * @property {string} id
 * @property {Group[]} groups
 * @property {number[]} sharedCutoffs Those that are among every group's stops.
 * @property {{edges: number[], discrete: boolean, ticks: [number, string][]}} axis
 * @property {1 | -1} sign Turns a cutoff into the user's own units.
 * @property {string[]} scoreOrder The scores' words from the lowest, if they are words.
 * @property {{positive: string, negative: string, rates: Record<Rate, string>,
 *   labels: Record<string, string>, decides: string, criterion: [string, string],
 *   scores: string, selectedIf: string,
 *   caught: string, right: string}} words
 * @property {Record<string, {part: string[], whole: string[]}>} shares Each one's formula.
 * @property {Record<string, string>} glossary
 * @property {Rate[]} gapRates
 * @property {Rate} harm The rate whose mistakes hurt people.
 * @property {number} sureness The standard errors from a difference to its lower limit.
 * @property {{fp: number, fn: number}} costs
 * @property {boolean} priced Cost, not accuracy, ranks policies.
 * @property {boolean} rare The outcome is so rare that accuracy says little.
 * @property {number} fewPeople A rate counted on fewer is mostly noise.
 * @property {{cutoff: string, accuracy: number, cost: number, gap: number | null,
 *   selection_rate: number, tpr: number, precision: number | null}} today
 * @property {Point[]} region
 * @property {{at: Point, label: string, detail: string}[]} crossings The best one first.
 * @property {string} crossingNote
 * @property {{data: any[], layout: any, config: any}} figure
 */

/**
 * @typedef {object} Rule One group's part of the policy. What only Python knows is null till then.
 * @property {number} tp
 * @property {number} fp
 * @property {(Stop & {chance: number})[] | null} steps Rising. In a file, a lottery's have no counts.
 * @property {number | null} inLottery
 * @property {string | null} sentence
 */

/**
 * @typedef {object} PolicyState What may change while the chart stays. See policy_state.py.
 * @property {number} epoch Rises when the policy was changed by anything but this board.
 * @property {number} lastEdit The number of the last edit that Python has seen.
 * @property {Move} move
 * @property {Rule[]} rules
 * @property {boolean} together Whether one staircase applies to everyone.
 * @property {{cost: number, share: number}} useful A useful policy costs no more, and both
 *   selects and leaves a larger share.
 * @property {HeldOut | null} heldOut
 * @property {{change: string, warnings: string[]} | null} price
 * @property {{message: string, level: string}[]} notices
 */

/**
 * @typedef {object} HeldOut Figures as text.
 * @property {Record<string, string>} overall
 * @property {Record<Rate, string>[]} groups
 */

/**
 * @typedef {object} GroupCounts
 * @property {number} fn
 * @property {number} tn
 * @property {number | null} tpr
 * @property {number | null} missed
 * @property {number | null} fpr
 * @property {number} selection_rate
 * @property {number | null} precision
 * @property {number | null} cutoff Of a lottery, where the chance reaches a half.
 */
/** @typedef {Group & Rule & GroupCounts} LiveGroup */

/**
 * @typedef {object} Figures
 * @property {LiveGroup[]} groups
 * @property {number} accuracy
 * @property {number} tpr
 * @property {number | null} precision
 * @property {number} cost
 * @property {number} selection_rate
 * @property {number | null} lottery_share
 * @property {number | null} gap
 * @property {{rate: Rate, low: LiveGroup, high: LiveGroup, gap: number}[]} spreads Widest first.
 * @property {boolean} useless Hardly better, if at all, than selecting nobody, or everybody.
 */

/**
 * @typedef {object} Status
 * @property {boolean} settled Python has answered every edit, so its own figures are current.
 * @property {boolean} touched Something has been moved.
 * @property {number} picked The group in front.
 * @property {Move} move
 * @property {HeldOut | null} heldOut
 * @property {PolicyState["price"]} price
 * @property {PolicyState["notices"]} notices
 */
/** @typedef {Figures & Status} Live What a panel is given on every pointer move. */

/**
 * @typedef {object} Context
 * @property {ChartData} chart
 * @property {import("./editor.js").Editor} editor
 * @property {Set<string>} show The panels and layers that were asked for.
 * @property {AbortSignal} signal Aborted when the panel is taken down.
 * @property {typeof import("./format.js")} format
 * @property {typeof import("./dom.js")} dom
 * @property {typeof import("./grab.js")} grab
 * @property {(name: string) => (value: number) => number[]} spanOf See span.js.
 * @property {any} [data] What Python gave an extra panel.
 */

/**
 * @callback Panel Fills its element once, and returns the function that keeps it up to date.
 * @param {HTMLElement} element
 * @param {Context} context
 * @returns {(live: Live, data?: any) => void}
 */

/**
 * @typedef {object} Data What a host passes in. See `Exchange.data`, in edits.py.
 * @property {Record<string, string>} [memory] A store that outlasts the board, if the host has one.
 * @property {string} key Tells the boards of one page apart.
 * @property {string} [plotly] The address of plotly.min.js, unless the page has loaded it.
 * @property {{show: string[], scripts: string[], height: string}} [layout] None for the heading.
 * @property {number} sent Python's clock.
 * @property {string} chartId
 * @property {string | null} chart As JSON; left out when the browser is known to have it.
 * @property {PolicyState} state
 * @property {any[]} extras
 * @property {Panel[]} [panels] The extra panels, if the host has them and gives no scripts.
 */

export {};
