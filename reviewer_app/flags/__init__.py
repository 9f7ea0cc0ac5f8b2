"""Which decisions deserve a second look, and how consistent the office is."""
