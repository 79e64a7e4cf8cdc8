-- What the user has decided.

CREATE TABLE pins (
    person      TEXT PRIMARY KEY,  -- an identifier
    fingerprint TEXT NOT NULL,
    label       TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE blocks (
    kind   TEXT NOT NULL CHECK (kind IN ('person', 'host')),
    target TEXT NOT NULL,  -- an identifier, or a host name with or without a port
    label  TEXT NOT NULL,
    PRIMARY KEY (kind, target)
) WITHOUT ROWID;
