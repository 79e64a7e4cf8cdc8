"""HTML that makes no outside request: single pages, and the whole directory."""

from typing import TYPE_CHECKING

from foafrec.lazy import on_first_use

if TYPE_CHECKING:
    from foafrec.report.page.ranking import ranking_page
    from foafrec.report.page.saving import save_page
    from foafrec.report.page.site import write_site
    from foafrec.report.page.weigh import analysis_page
else:
    __getattr__ = on_first_use(
        __name__,
        {
            "ranking": ["ranking_page"],
            "saving": ["save_page"],
            "site": ["write_site"],
            "weigh": ["analysis_page"],
        },
    )

__all__ = ["analysis_page", "ranking_page", "save_page", "write_site"]
