"""Rows created in bulk, for measuring a site that is larger than any test data."""

from benchmarks import harness

SITES_DIRECTORY = harness.DATA_DIRECTORY / "doors"  # separate, as other benchmarks delete video and add signs
