"""The verbs of a live event: start, next, record, undo and withdraw."""
