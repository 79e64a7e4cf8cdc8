-- One row while no host answers.
CREATE TABLE outage (
    since   REAL,  -- the last visit before it to a signed document on the web, if there is one
    checked REAL NOT NULL  -- the end of the latest crawl
);

-- The signed documents that did not count after the last crawl, so that each is reported once.
CREATE TABLE known_failures (
    url  TEXT PRIMARY KEY,
    lost INTEGER NOT NULL  -- whether no stale copy counted either
) WITHOUT ROWID;

-- Format 1 dropped the copy of a document that had expired, even by a wrong clock.
INSERT OR IGNORE INTO rechecks SELECT url FROM addresses WHERE verdict IN ('key-expired', 'signature-expired');
