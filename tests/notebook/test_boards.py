import json
import sys

import pytest

from fairness import InputError, analyse

ROLES = {"outcome": "repaid", "group": "sex", "score": "score"}


def drag(board, **edit):
    """What the browser sends on a release."""
    state = board._data["state"]
    edits = [{"number": state["lastEdit"] + 1, **edit}]
    board._handle_custom_msg({"epoch": state["epoch"], "edits": edits}, [])


def test_a_drag_comes_back_as_a_whole_policy_in_the_scores_own_direction(people):
    found = analyse(people, **ROLES, cutoff=0.5, positive=False, lower_is_positive=True)
    board, seen = found.board(), []
    assert board.policy == found.policy
    board.observe(lambda change: seen.append(change.new), "policy")
    drag(board, group=0, cutoff="-0.3")
    assert seen == [board.policy]
    chances = board.policy.chance([0.2, 0.4, 0.4], sensitive_features=["Female", "Female", "Male"])
    assert list(chances) == [1, 0, 1]
    assert "audited-on-own-rows" in [f.code for f in found.judge(board.policy).findings]


def test_a_drag_keeps_the_scorecard(people):
    hours = people["sex"].cat.rename_categories(["short", "long"])
    found = analyse(people.assign(hours=hours), **ROLES, adjust="hours")
    board = found.board()
    drag(board, group=None, cutoff="0.7")
    assert "  hours: " in repr(found)
    assert board.policy != found.policy
    assert board.policy.scorecard == found.policy.scorecard is not None


def test_an_audit_of_a_policy_invents_no_cutoff_of_todays(people):
    policy = analyse(people, **ROLES).policy
    assert json.loads(analyse(people, policy=policy).board()._chart)["today"]["accuracy"] is None
    regrouped = analyse(people, policy=policy, group="region")
    assert "<iframe" in regrouped.board()._repr_html_()
    with pytest.raises(InputError, match="grouped as the policy"):
        regrouped.board(live=True)


def test_without_anywidget_the_board_is_the_page_to_send(people, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    found = analyse(people, **ROLES, cutoff=0.5)
    board = found.board()
    assert found.board(tmp_path / "b.html").read_text(encoding="utf-8") == board.html
    with pytest.raises(AttributeError, match="pip install anywidget"):
        _ = board.policy
    with pytest.raises(InputError, match="pip install anywidget"):
        found.board(live=True)
