"""Synthetic rows. A generator is a module here with a function `draw`, as `Draw` describes."""
