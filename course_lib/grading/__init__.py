"""Grade notebooks on nbval. `commands` ties the parts together, and `marking` holds the rule."""
