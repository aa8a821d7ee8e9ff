"""Parse tokens and split them into clauses."""
