"""Reports as single HTML pages, with no script and no outside request."""
