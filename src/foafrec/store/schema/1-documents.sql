-- What verified documents say.

CREATE TABLE keys (
    fingerprint TEXT PRIMARY KEY,
    name        TEXT NOT NULL,
    mailboxes   TEXT NOT NULL,  -- separated by spaces
    revoked     INTEGER NOT NULL,
    expires     REAL
) WITHOUT ROWID;

CREATE TABLE key_data (
    fingerprint TEXT PRIMARY KEY REFERENCES keys ON DELETE CASCADE,
    data        BLOB NOT NULL
);

CREATE TABLE key_ids (
    key_id      TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    PRIMARY KEY (key_id, fingerprint)
) WITHOUT ROWID;

-- The old key certified the new one that replaced it.
CREATE TABLE successions (
    old TEXT PRIMARY KEY,
    new TEXT NOT NULL
) WITHOUT ROWID;

-- Other hashes that people publish for a mailbox whose address is known.
CREATE TABLE mailbox_spellings (
    spelling TEXT PRIMARY KEY,
    hash     TEXT NOT NULL,
    address  TEXT NOT NULL
) WITHOUT ROWID;

-- Each distinct description of a person, once. Lists are separated by spaces.
CREATE TABLE mentions (
    id           INTEGER PRIMARY KEY,
    hashes       TEXT NOT NULL,
    fingerprints TEXT NOT NULL,
    webid        TEXT NOT NULL,
    links        TEXT NOT NULL,
    name         TEXT NOT NULL,
    UNIQUE (hashes, fingerprints, webid, links, name)
);

CREATE TABLE copies (
    id          INTEGER PRIMARY KEY,
    url         TEXT NOT NULL,
    signer      TEXT NOT NULL,
    signed_at   REAL NOT NULL,
    expires     REAL,
    stale_until REAL,  -- set while the address gives no good copy: this one counts until then
    waiting     INTEGER NOT NULL,
    author      INTEGER NOT NULL,
    people      TEXT NOT NULL,  -- a JSON array of mentions
    own_links   TEXT NOT NULL,
    UNIQUE (url, signer)
);

CREATE TABLE bodies (
    copy       INTEGER PRIMARY KEY REFERENCES copies ON DELETE CASCADE,
    media_type TEXT NOT NULL,
    signature  BLOB NOT NULL,
    body       BLOB NOT NULL
);

-- The newest signature ever held for an address. It outlives the copy, so that a rollback is seen.
CREATE TABLE signers (
    url       TEXT NOT NULL,
    signer    TEXT NOT NULL,
    signed_at REAL NOT NULL,
    waiting   INTEGER NOT NULL,
    PRIMARY KEY (url, signer)
) WITHOUT ROWID;

CREATE TABLE subjects (
    id  INTEGER PRIMARY KEY,
    uri TEXT NOT NULL UNIQUE
);

-- Opinions of people have a person. Opinions of things have `about`, and also a person if it is a
-- recommendation whose expert the rater names.
CREATE TABLE recommendations (
    copy        INTEGER NOT NULL REFERENCES copies ON DELETE CASCADE,
    position    INTEGER NOT NULL,
    subject     INTEGER NOT NULL,
    person      INTEGER,
    about       TEXT,
    belief      REAL NOT NULL,
    disbelief   REAL NOT NULL,
    uncertainty REAL NOT NULL,
    base_rate   REAL NOT NULL,
    date        REAL,
    makers      TEXT,  -- a JSON array of mentions
    iri         TEXT,
    comment     TEXT,
    PRIMARY KEY (copy, position)
) WITHOUT ROWID;

CREATE INDEX ratings_of_things ON recommendations (subject) WHERE about IS NOT NULL;

-- The opinions of people again, as `Batch.ROW`s: a question loads these ten times as fast as table rows.
CREATE TABLE batches (
    subject INTEGER NOT NULL,
    copy    INTEGER NOT NULL REFERENCES copies ON DELETE CASCADE,
    packed  BLOB NOT NULL,
    UNIQUE (copy, subject)
);

-- These two outlive copies. Together they show that an endorsement was made before the
-- recommendation that it endorses was turned to someone else.
CREATE TABLE first_ratings (
    signer    TEXT NOT NULL,
    about     TEXT NOT NULL,
    signed_at REAL NOT NULL,
    PRIMARY KEY (about, signer)
) WITHOUT ROWID;

CREATE TABLE former_experts (
    iri    TEXT NOT NULL,
    person INTEGER NOT NULL,
    until  REAL NOT NULL,  -- by the store's clock, which a signer cannot set back
    PRIMARY KEY (iri, person)
) WITHOUT ROWID;

CREATE TRIGGER remember_expert AFTER DELETE ON recommendations
WHEN old.iri IS NOT NULL AND old.about IS NULL
BEGIN
    INSERT INTO former_experts VALUES (old.iri, old.person, (julianday('now') - 2440587.5) * 86400)
    ON CONFLICT DO UPDATE SET until = excluded.until; END;
