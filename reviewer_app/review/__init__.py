"""The use cases, called by the window and the commands alike."""
