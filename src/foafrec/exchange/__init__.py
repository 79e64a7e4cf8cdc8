"""Data in and out: SPARQL, exported files, and imported tables of ratings."""

from typing import TYPE_CHECKING

from foafrec.lazy import on_first_use

if TYPE_CHECKING:
    from foafrec.exchange.documents import dataset
    from foafrec.exchange.exporting import export
    from foafrec.exchange.importing import import_table, imported_tables, remove_table
    from foafrec.exchange.querying import query
else:
    __getattr__ = on_first_use(
        __name__,
        {
            "documents": ["dataset"],
            "exporting": ["export"],
            "importing": ["import_table", "imported_tables", "remove_table"],
            "querying": ["query"],
        },
    )

__all__ = ["dataset", "export", "import_table", "imported_tables", "query", "remove_table"]
