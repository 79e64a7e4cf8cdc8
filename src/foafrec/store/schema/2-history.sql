-- What crawls have found changed at each URL. The fields are those of `Event`.
CREATE TABLE history (
    id       INTEGER PRIMARY KEY,
    size     INTEGER NOT NULL,  -- about how many bytes it takes, with its opinions and what they name
    at       REAL NOT NULL,
    url      TEXT NOT NULL,
    signer   TEXT NOT NULL,
    kind     TEXT NOT NULL,
    state    TEXT NOT NULL,
    reason   TEXT NOT NULL
);

CREATE INDEX history_by_url ON history (url);

-- The fields are those of `Edit`. An opinion is a JSON array of its four numbers.
CREATE TABLE edits (
    event    INTEGER NOT NULL REFERENCES history ON DELETE CASCADE,
    position INTEGER NOT NULL,
    subject  INTEGER NOT NULL,
    about    TEXT NOT NULL,
    referral INTEGER NOT NULL,
    person   INTEGER,
    comment  TEXT NOT NULL,
    opinion  TEXT,
    previous TEXT,
    PRIMARY KEY (event, position)
) WITHOUT ROWID
