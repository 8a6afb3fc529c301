"""Everything that imports Streamlit: the shell, the state and the pages' parts."""

from fairness.runtime import collect_seldom

collect_seldom()  # before any page loads pandas or scikit-learn
