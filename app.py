from fairness.app.widgets.board_scripts import load_scripts

load_scripts()  # so that the browser works while a fresh server imports the rest

from fairness.app.pages.explore import explore  # noqa: E402
from fairness.app.shell import page  # noqa: E402

with page("Explore"):
    explore()
