"""Dialogs for joining and running a committee."""
