"""Storage for one admission cycle: the only SQL."""
