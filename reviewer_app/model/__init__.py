"""Bundles, and the assessments and explanations that they give."""
