"""The fictional sample, and the generator that `resources.rebuild_sample` makes it with."""
