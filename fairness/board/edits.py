"""Python's side of the exchange with the browser: numbered edits in, a policy out."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from fairness.board.board import Board, Move
from fairness.board.chart_data import ChartData, chart_data
from fairness.board.policy_state import held_out_figures, rules, useful_limits
from fairness.findings import Finding
from fairness.metrics.crossings import crossing_policy
from fairness.metrics.curves import Curves
from fairness.metrics.evaluation import Evaluation
from fairness.metrics.geometry import policy_at
from fairness.policy.policy import Policy
from fairness.policy.rules import ThresholdRule
from fairness.render.price import Price


@dataclass
class Exchange:
    """The state that keeps one board in step with its browser, whose side is web/editor.js."""

    chart_id: str = ""
    policy: Policy | None = None
    # Incremented when Python changes the chart or the policy. Edits of older epochs are dropped.
    epoch: int = 0
    # The sequence number of the last edit that was applied.
    last_edit: int = 0
    # True just after an edit: the browser then holds the chart, so it need not be sent again.
    has_chart: bool = False

    def data(
        self,
        board: Board,
        policy: Policy,
        move: Move = "each",
        held_out: Evaluation | None = None,
        findings: Iterable[Finding] = (),
        price: Price | None = None,
    ) -> dict[str, Any]:
        """``Data`` in web/types.js. The host adds its key, script addresses and layout."""
        chart = chart_data(board)
        needs_chart = self.show(chart, policy)
        return {
            "sent": time.time(),
            "chartId": chart.id,
            "chart": chart.json if needs_chart else None,
            "state": {
                "epoch": self.epoch,
                "lastEdit": self.last_edit,
                "move": move,
                "rules": rules(board, policy),
                "together": not policy.uses_group,
                "useful": useful_limits(board),
                "heldOut": held_out and held_out_figures(board, held_out),
                "price": price and price.to_dict(),
                "notices": [{"message": f.message, "level": f.level} for f in findings],
            },
        }

    def show(self, chart: ChartData, policy: Policy) -> bool:
        """Record the chart and policy about to be drawn. Return whether to send the chart too."""
        # Metadata that the page adds to a dragged policy must not count as a change by Python.
        bare = Policy(policy.group_rules, policy.everyone, scorecard=policy.scorecard)
        needs_chart = not self.has_chart or chart.id != self.chart_id
        if (chart.id, bare) != (self.chart_id, self.policy):
            self.chart_id, self.policy = chart.id, bare
            self.epoch += 1
        self.has_chart = False
        return needs_chart

    def receive(self, commit: Mapping[str, Any], curves: Curves, chart: ChartData) -> Policy | None:
        """The policy after the edits not yet seen, or None if there are none that still apply."""
        edits = [edit for edit in commit["edits"] if edit["number"] > self.last_edit]
        if not edits or self.policy is None or commit["epoch"] != self.epoch:
            return None
        for edit in edits:
            self.policy = _edited(self.policy, edit, curves, chart)
        self.last_edit, self.has_chart = edits[-1]["number"], True
        return self.policy


def _edited(policy: Policy, edit: Mapping[str, Any], curves: Curves, chart: ChartData) -> Policy:
    """The policy after one edit: a click on a crossing, a shared point, or a moved threshold."""
    if "crossing" in edit:
        return crossing_policy(curves, chart.crossings[edit["crossing"]])
    if "point" in edit:
        return policy_at(curves, *edit["point"])
    rule = ThresholdRule.at(float(edit["cutoff"]))
    if edit["group"] is None:
        return replace(policy, group_rules={}, everyone=rule)
    group_rules = {name: policy.rule_of(name) for name in curves.groups}
    group_rules[list(group_rules)[edit["group"]]] = rule
    return replace(policy, group_rules=group_rules, everyone=None)
