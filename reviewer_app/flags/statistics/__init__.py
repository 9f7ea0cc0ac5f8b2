"""Rates, with their intervals, for the office, its readers and groups of applicants."""
