"""Import, validate, merge and render the body of a page."""
