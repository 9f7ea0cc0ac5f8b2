"""From files to applicants."""
