"""Start the dashboard."""

import os
import runpy
import sys
import threading

from similarity.samples import APP_FOLDER, groceries


def serve(flags: list[str]) -> int:
    # Set here and not in the config, which a deployment shares. A flag or a variable overrides it.
    os.environ.setdefault("STREAMLIT_SERVER_ADDRESS", "127.0.0.1")
    sys.argv = ["streamlit", "run", str(APP_FOLDER / "app.py"), *flags]
    threading.Thread(target=groceries).start()  # ready by the time the browser is
    runpy.run_module("streamlit", run_name="__main__")
    return 0
