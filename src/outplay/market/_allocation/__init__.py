"""Which site each customer goes to, under either choice rule."""
