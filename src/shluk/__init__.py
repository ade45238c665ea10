"""Group news into stories across languages, and bookmarks into named folders."""

import os

import lazy_loader

# ONNX Runtime and the model hub report usage unless told not to before they load. Every process
# that works for shluk, a Dask worker too, runs this first.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")

# The public names stand in `__init__.pyi`.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
