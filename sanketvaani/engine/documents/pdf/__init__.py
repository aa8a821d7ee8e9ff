"""Read PDF files, inferring their structure from the layout."""
