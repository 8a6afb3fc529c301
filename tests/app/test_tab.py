from threading import Timer

from fairness.app.session import tab


def test_an_abandoned_visit_is_dropped_after_the_stated_time(monkeypatch):
    timers = []
    monkeypatch.setattr(Timer, "start", lambda timer: timers.append(timer))
    monkeypatch.setattr(tab, "_kept", {"left": {}, "here": {}})
    tab._forget_later("left")
    [timer] = timers
    assert (timer.interval, list(tab._kept)) == (30 * 60, ["left", "here"])
    timer.function(*timer.args)
    assert list(tab._kept) == ["here"]
