"""Data in and out: SPARQL, exported files, and imported tables of ratings."""

from typing import TYPE_CHECKING

from foafrec.lazy import on_first_use

if TYPE_CHECKING:
    from foafrec.exchange.documents import dataset
    from foafrec.exchange.exporting import export
    from foafrec.exchange.importing import import_table, imported_tables, remove_table
    from foafrec.exchange.querying import query
    from foafrec.exchange.repositories import import_repository, imported_repositories, remove_repository
else:
    __getattr__ = on_first_use(
        __name__,
        {
            "documents": ["dataset"],
            "exporting": ["export"],
            "importing": ["import_table", "imported_tables", "remove_table"],
            "querying": ["query"],
            "repositories": ["import_repository", "imported_repositories", "remove_repository"],
        },
    )

__all__ = [
    "dataset",
    "export",
    "import_repository",
    "import_table",
    "imported_repositories",
    "imported_tables",
    "query",
    "remove_repository",
    "remove_table",
]
