from fairness.app.pages import apply
from fairness.app.shell import page

with page("Apply"):
    apply.draw()
