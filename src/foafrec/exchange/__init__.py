"""Data in and out: SPARQL, exported files, and imported tables of ratings."""

from foafrec.exchange.documents import dataset
from foafrec.exchange.exporting import export
from foafrec.exchange.importing import import_table, imported_tables, remove_table
from foafrec.exchange.querying import query

__all__ = ["dataset", "export", "import_table", "imported_tables", "query", "remove_table"]
