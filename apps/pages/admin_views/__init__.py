"""Staff screens, inside the admin, for requesting, reviewing and publishing signed versions."""
