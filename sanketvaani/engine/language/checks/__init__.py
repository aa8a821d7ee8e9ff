"""Checks that glosses and wordings preserve the meaning of their English."""
