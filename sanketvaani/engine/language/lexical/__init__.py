"""Word lists, inflection and lookup keys."""
