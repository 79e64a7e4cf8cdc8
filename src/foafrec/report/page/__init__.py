"""HTML that makes no outside request: single pages, and the whole directory."""

from typing import TYPE_CHECKING

from foafrec.lazy import lazy_exports

if TYPE_CHECKING:
    from foafrec.report.page.ranking import ranking_page as ranking_page
    from foafrec.report.page.saving import save_page as save_page
    from foafrec.report.page.site import write_site as write_site
    from foafrec.report.page.weigh import analysis_page as analysis_page
else:
    __getattr__, __all__ = lazy_exports(__name__)
