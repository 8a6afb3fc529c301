"""The draggable chart: its data and its JavaScript. Independent of Streamlit and Jupyter."""
