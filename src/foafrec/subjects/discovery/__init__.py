"""Looking up vocabularies and mappings on the web, during a crawl."""
