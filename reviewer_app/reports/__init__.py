"""Cases and charts, written as files."""
