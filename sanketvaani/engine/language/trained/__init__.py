"""A small glosser that a site trains on its own pairs. Only `pairs` can be imported without torch."""
