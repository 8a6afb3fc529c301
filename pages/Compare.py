from fairness.app.pages import compare
from fairness.app.shell import page

with page("Compare"):
    compare.draw()
