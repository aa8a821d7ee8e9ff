"""The rules that drop, merge and reorder words for ISL."""
