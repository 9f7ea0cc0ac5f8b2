"""The import dialog: roles, decision words, sheets, problems and a preview."""
