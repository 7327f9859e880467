"""Settings that must be made before NumPy loads. Programs that the tests start inherit them."""

import os

# Idle BLAS threads sleep at once, where they would spin on the other worker's core.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
# Many interpreters are started, and each would compile the package anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
