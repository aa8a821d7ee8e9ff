"""The components of `checks.wording`, which compares a text with its simplified wording."""
