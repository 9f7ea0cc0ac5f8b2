"""Models, baselines and people, compared on the same folds."""
