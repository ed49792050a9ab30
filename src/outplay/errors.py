"""Limits and refusals, and telling a user of them: for a face built on outplay."""

from outplay.core.errors import Choice, Limit, blaming, explain, require_extra

__all__ = ["Choice", "Limit", "blaming", "explain", "require_extra"]
