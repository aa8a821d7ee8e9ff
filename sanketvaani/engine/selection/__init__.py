"""Choose the sense and the clips for each gloss."""
