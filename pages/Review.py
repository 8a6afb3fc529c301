from fairness.app.pages.review import page as review
from fairness.app.shell import page

with page("Review"):
    review.draw()
