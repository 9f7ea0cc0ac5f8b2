"""The Insights pane."""
