"""Setting up a checkout, and building installers from it."""
