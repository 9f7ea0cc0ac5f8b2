"""Dialogs for backups, the record, the passphrase and applicants' rights."""
