"""The SQLite file that holds every fact. What the facts mean to a viewer is worked out when asked."""

from foafrec.store.database import Store

__all__ = ["Store"]
