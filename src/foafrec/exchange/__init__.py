"""Data in and out: SPARQL, exported files, and imported tables of ratings."""

from typing import TYPE_CHECKING

from foafrec.lazy import lazy_exports

if TYPE_CHECKING:
    from foafrec.exchange.documents import dataset as dataset
    from foafrec.exchange.exporting import export as export
    from foafrec.exchange.importing import import_table as import_table
    from foafrec.exchange.importing import imported_tables as imported_tables
    from foafrec.exchange.importing import remove_table as remove_table
    from foafrec.exchange.querying import query as query
    from foafrec.exchange.repositories import import_repository as import_repository
    from foafrec.exchange.repositories import imported_repositories as imported_repositories
    from foafrec.exchange.repositories import remove_repository as remove_repository
else:
    __getattr__, __all__ = lazy_exports(__name__)
