-- Imported git repositories. No other table refers to these, so a history cannot reach into the signed web.

CREATE TABLE repositories (
    name         TEXT PRIMARY KEY,
    path         TEXT NOT NULL,
    first_commit TEXT NOT NULL,
    head         TEXT NOT NULL,
    imported_at  REAL NOT NULL,
    commits      INTEGER NOT NULL,
    people       INTEGER NOT NULL,
    folders      INTEGER NOT NULL,
    reviewed     INTEGER NOT NULL,
    applied      INTEGER NOT NULL,
    merged       INTEGER NOT NULL,
    coauthored   INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE contributors (
    repository      TEXT NOT NULL REFERENCES repositories ON DELETE CASCADE,
    number          INTEGER NOT NULL,
    name            TEXT NOT NULL,
    mailbox         TEXT NOT NULL,
    other_mailboxes TEXT NOT NULL,  -- separated by spaces
    PRIMARY KEY (repository, number)
) WITHOUT ROWID;

CREATE TABLE folders (
    repository TEXT NOT NULL REFERENCES repositories ON DELETE CASCADE,
    path       TEXT NOT NULL,
    commits    INTEGER NOT NULL,
    weight     REAL NOT NULL,
    authors    INTEGER NOT NULL,
    opinions   BLOB NOT NULL,  -- rows of `PACKED_EVIDENCE`
    referrals  BLOB NOT NULL,
    files      TEXT NOT NULL,  -- a JSON array of the paths, past and present, that have no nearer folder
    UNIQUE (path, repository)
);

-- The commits that evidence gives as examples.
CREATE TABLE cited_commits (
    repository TEXT NOT NULL REFERENCES repositories ON DELETE CASCADE,
    number     INTEGER NOT NULL,
    hash       TEXT NOT NULL,
    time       INTEGER NOT NULL,
    title      TEXT NOT NULL,
    PRIMARY KEY (repository, number)
) WITHOUT ROWID
