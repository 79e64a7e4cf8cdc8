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

-- The latest visit to each address. The fields are those of `Address`. Lists have an item on each line.
CREATE TABLE addresses (
    url             TEXT PRIMARY KEY,
    verdict         TEXT,
    reason          TEXT NOT NULL,
    signer          TEXT NOT NULL,
    people          INTEGER NOT NULL,
    recommendations INTEGER NOT NULL,
    moved           INTEGER NOT NULL,
    asked_reach     INTEGER NOT NULL,
    reach           INTEGER NOT NULL,
    visited         REAL NOT NULL,
    due             REAL NOT NULL,
    failing_since   REAL,
    pointers        TEXT NOT NULL,
    recommended     TEXT NOT NULL,
    linked          TEXT NOT NULL,
    key_places      TEXT NOT NULL,
    versions        TEXT NOT NULL
);

CREATE INDEX addresses_by_verdict ON addresses (verdict);

CREATE TABLE problems (
    url      TEXT NOT NULL,
    position INTEGER NOT NULL,
    kind     TEXT NOT NULL,
    message  TEXT NOT NULL,
    PRIMARY KEY (url, position)
) WITHOUT ROWID;

-- What went wrong when vocabularies were last looked up.
CREATE TABLE lookup_problems (
    url     TEXT NOT NULL,
    kind    TEXT NOT NULL,
    message TEXT NOT NULL
);

-- Signed documents that do not count, kept so that a key or a setting can change that without a download.
CREATE TABLE held (
    url        TEXT PRIMARY KEY,
    signer     TEXT NOT NULL,  -- empty while the key is missing
    issuers    TEXT NOT NULL,  -- the IDs of the keys that are missing
    lenient    INTEGER NOT NULL,  -- whether it was judged with weak signatures accepted
    media_type TEXT NOT NULL,
    signature  BLOB NOT NULL,
    body       BLOB NOT NULL
);

CREATE INDEX held_by_signer ON held (signer);

CREATE INDEX copies_by_signer ON copies (signer);

-- Addresses whose signatures must be checked again.
CREATE TABLE rechecks (
    url TEXT PRIMARY KEY
) WITHOUT ROWID;

-- Whoever saves a key, all that it signed is checked again.
CREATE TRIGGER key_saved AFTER INSERT ON key_data BEGIN
    INSERT OR IGNORE INTO rechecks
    SELECT url FROM copies WHERE signer = NEW.fingerprint
    UNION ALL SELECT url FROM held WHERE signer = NEW.fingerprint; END;

-- One row while the limit on documents has left work undone: when the first of those runs began.
CREATE TABLE unfinished (
    since REAL NOT NULL
);

-- One row after a finished crawl: nothing is due before `until`, for a crawl with the same seeds and limits.
CREATE TABLE rest (
    scope    TEXT NOT NULL,
    until    REAL NOT NULL,
    too_deep INTEGER NOT NULL
);
