"""Files that ship with the app: icons, templates and the fictional sample."""
