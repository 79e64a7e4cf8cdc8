-- Labels, mappings, and who gave them.

CREATE TABLE vocabularies (
    id        INTEGER PRIMARY KEY,
    authority TEXT NOT NULL,
    address   TEXT NOT NULL,  -- what was asked for
    origin    TEXT NOT NULL,  -- what answered, after redirects
    copy      INTEGER UNIQUE REFERENCES copies ON DELETE CASCADE
);

CREATE UNIQUE INDEX vocabularies_by_address ON vocabularies (address, authority) WHERE copy IS NULL;

CREATE TABLE labels (
    vocabulary INTEGER NOT NULL REFERENCES vocabularies ON DELETE CASCADE,
    position   INTEGER NOT NULL,
    subject    TEXT NOT NULL,
    text       TEXT NOT NULL,
    language   TEXT NOT NULL,
    rank       INTEGER NOT NULL,  -- 0 preferred, 1 alternative, 2 the last part of the URI
    key        TEXT NOT NULL,
    PRIMARY KEY (vocabulary, position)
) WITHOUT ROWID;

CREATE INDEX labels_by_subject ON labels (subject);

CREATE INDEX labels_by_key ON labels (key);

CREATE TABLE mappings (
    vocabulary INTEGER NOT NULL REFERENCES vocabularies ON DELETE CASCADE,
    position   INTEGER NOT NULL,
    source     TEXT NOT NULL,
    target     TEXT NOT NULL,
    relation   TEXT NOT NULL,
    degree     REAL,
    fuzzy      INTEGER NOT NULL,
    for_source INTEGER NOT NULL,  -- whether the vocabulary may speak for this end
    for_target INTEGER NOT NULL,
    PRIMARY KEY (vocabulary, position)
) WITHOUT ROWID;

CREATE INDEX mappings_by_source ON mappings (source);

CREATE INDEX mappings_by_target ON mappings (target);

-- The overlaps measured in a corpus. They are very many, and most are too faint to be worth reading.
CREATE TABLE learned (
    vocabulary INTEGER NOT NULL REFERENCES vocabularies ON DELETE CASCADE,
    source     TEXT NOT NULL,
    target     TEXT NOT NULL,
    share      REAL NOT NULL,
    PRIMARY KEY (vocabulary, source, target)
) WITHOUT ROWID;

CREATE INDEX learned_by_source ON learned (vocabulary, source, share);

CREATE INDEX learned_by_target ON learned (vocabulary, target, share);

-- What rdfs:isDefinedBy says.
CREATE TABLE definitions (
    vocabulary INTEGER NOT NULL REFERENCES vocabularies ON DELETE CASCADE,
    subject    TEXT NOT NULL,
    document   TEXT NOT NULL,
    PRIMARY KEY (vocabulary, subject, document)
) WITHOUT ROWID;

CREATE INDEX definitions_by_document ON definitions (document);

CREATE TABLE prefixes (
    vocabulary INTEGER NOT NULL REFERENCES vocabularies ON DELETE CASCADE,
    prefix     TEXT NOT NULL,
    namespace  TEXT NOT NULL,
    PRIMARY KEY (vocabulary, prefix)
) WITHOUT ROWID;

-- The copies that call a vocabulary the definition of a subject that they use.
CREATE VIEW claims AS
SELECT DISTINCT claimed.id AS vocabulary, signed.copy
FROM vocabularies claimed
JOIN definitions ON document = claimed.address
JOIN vocabularies signed ON signed.id = definitions.vocabulary
WHERE claimed.authority = 'claimed' AND signed.copy IS NOT NULL;

-- What came of each address that a crawl looks up.
CREATE TABLE lookups (
    authority     TEXT NOT NULL,
    address       TEXT NOT NULL,
    scope         TEXT NOT NULL,  -- a digest of what it was fetched for
    due           REAL NOT NULL,
    answered      REAL,  -- when it last gave a vocabulary
    origin        TEXT NOT NULL,
    etag          TEXT NOT NULL,
    last_modified TEXT NOT NULL,
    reach         INTEGER NOT NULL,
    failure       TEXT NOT NULL,
    dropped       TEXT NOT NULL,  -- a JSON array of messages
    PRIMARY KEY (authority, address)
) WITHOUT ROWID;
