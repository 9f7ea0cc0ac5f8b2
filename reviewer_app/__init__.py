"""Second Reader: an offline second opinion on admission decisions."""

import os

__version__ = "0.2.1"

# onnxruntime reads this on import, and every way into either package passes through here first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
