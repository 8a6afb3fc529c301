from fairness.app.pages.data.page import draw
from fairness.app.shell import page

with page("Data", data_pickers=False):
    draw()
