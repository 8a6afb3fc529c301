from fairness.app.pages.learn import show_learn
from fairness.app.shell import page

with page("Learn", data_pickers=False):
    show_learn()
