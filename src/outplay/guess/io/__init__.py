"""Reading a class's sheet."""
