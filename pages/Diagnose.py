from fairness.app.pages.diagnose import draw
from fairness.app.shell import page

with page("Diagnose"):
    draw()
