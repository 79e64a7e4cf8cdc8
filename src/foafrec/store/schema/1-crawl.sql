-- What the crawl knows of each address.

CREATE TABLE seeds (
    url TEXT PRIMARY KEY
) WITHOUT ROWID;

-- Where an address leads at present: by HTTP redirect, or by a home page's link to its own RDF.
CREATE TABLE redirects (
    url    TEXT NOT NULL,
    target TEXT NOT NULL,
    PRIMARY KEY (url, target)
) WITHOUT ROWID;
