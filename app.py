"""Start the dashboard: `streamlit run app.py`, or `similarity`."""

from similarity.ui import shell

shell.run()
