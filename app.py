from fairness.ui.widgets.board_host import load_scripts

load_scripts()  # so that the browser works while a fresh server imports the rest

from fairness.ui.pages.explore import explore  # noqa: E402
from fairness.ui.shell import page  # noqa: E402

with page("Explore"):
    explore()
