"""Reading a market."""
