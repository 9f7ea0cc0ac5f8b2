"""Statistics as charts, each with a sentence that says what it shows."""
