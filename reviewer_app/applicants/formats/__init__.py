"""From files of each kind to sheets of text."""
