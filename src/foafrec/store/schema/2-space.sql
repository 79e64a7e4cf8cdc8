-- How much of the store each URL takes. The fields are those of `SpaceUsage`.
CREATE TABLE space (
    url      TEXT PRIMARY KEY,
    size     INTEGER NOT NULL,
    stranger INTEGER NOT NULL,
    refused  INTEGER NOT NULL
) WITHOUT ROWID;

INSERT INTO space SELECT url, 400 + length(linked) + length(recommended) + 2 * (
    SELECT total(length(body)) FROM copies JOIN bodies ON copy = id WHERE copies.url = addresses.url
) + (SELECT total(length(body)) FROM held WHERE held.url = addresses.url), 0, 0 FROM addresses;

-- The size of the documents that were replaced or deleted since their shared rows were last swept up.
CREATE TABLE garbage (size INTEGER NOT NULL);
INSERT INTO garbage VALUES (0);

-- Whether only strangers' documents were left undone.
ALTER TABLE unfinished ADD COLUMN strangers_only INTEGER NOT NULL DEFAULT 0
