"""Sites from tables and from typed text, and positions as GeoJSON."""
