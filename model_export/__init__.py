"""Trains a BGM-HAN and exports it as a bundle."""

import reviewer_app  # noqa: F401  Turns telemetry off before anything loads onnxruntime.
