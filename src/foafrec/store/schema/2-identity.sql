-- Indexes by which a question finds what its viewer can reach, and reads nothing else.

CREATE INDEX signers_by_key ON signers (signer);

CREATE INDEX spellings_by_hash ON mailbox_spellings (hash);

CREATE INDEX opinions_by_person ON recommendations (person) WHERE about IS NULL;

CREATE INDEX ratings_by_thing ON recommendations (about) WHERE about IS NOT NULL;

CREATE INDEX ratings_of_works ON recommendations (makers) WHERE makers IS NOT NULL;

CREATE INDEX unsigned_copies ON copies (kind) WHERE kind != 'signed';

-- Each hash, fingerprint, WebID and link of a mention. A handle is kept as its CRC-32, to save space.
CREATE TABLE mention_handles (
    checksum INTEGER NOT NULL,
    mention  INTEGER NOT NULL,
    PRIMARY KEY (checksum, mention)
) WITHOUT ROWID;

INSERT OR IGNORE INTO mention_handles
SELECT checksum(value), mentions.id
FROM mentions, json_each('[' || replace(json_quote(hashes || ' ' || fingerprints || ' ' || links), ' ', '","') || ']')
WHERE value != ''
UNION ALL SELECT checksum(webid), id FROM mentions WHERE webid != '';

-- Each mailbox's hash and WebID that a key, or a document that it signed, has given as its own. It outlives
-- both, so that dropping a mailbox does not shed the blocks and distrust that name it.
CREATE TABLE key_claims (
    handle TEXT NOT NULL,
    signer TEXT NOT NULL,
    PRIMARY KEY (handle, signer)
) WITHOUT ROWID;

INSERT OR IGNORE INTO key_claims
SELECT value, signer FROM copies JOIN mentions ON mentions.id = author,
    json_each('[' || replace(json_quote(hashes || ' ' || webid), ' ', '","') || ']')
WHERE value != '' AND kind = 'signed'
UNION ALL SELECT mailbox_hash(value), fingerprint
FROM keys, json_each('[' || replace(json_quote(mailboxes), ' ', '","') || ']') WHERE value != '';

-- A URL that led to the old key has come to lead to another. See `KeyChange`.
CREATE TABLE key_changes (
    url        TEXT NOT NULL,
    old        TEXT NOT NULL,
    new        TEXT NOT NULL,  -- empty for whichever key the URL's redirect leads to
    first_seen INTEGER NOT NULL,
    PRIMARY KEY (url, old, new)
) WITHOUT ROWID;

-- Format 1 shows the changes that were certified, those that still wait, and redirects.
INSERT INTO key_changes
SELECT url, before.signer, after.signer, NOT EXISTS (
    SELECT 1 FROM signers AS other WHERE other.signer = after.signer
    AND other.url NOT IN (SELECT url FROM signers WHERE signer = before.signer))
FROM signers AS before JOIN signers AS after USING (url)
WHERE (before.signer, after.signer) IN (SELECT old, new FROM successions)
    OR (NOT before.waiting AND after.waiting AND after.signed_at > before.signed_at)
UNION SELECT url, signer, '', 0 FROM redirects JOIN signers USING (url) WHERE NOT waiting;

CREATE TRIGGER key_changed AFTER INSERT ON signers
WHEN EXISTS (SELECT 1 FROM signers WHERE url = NEW.url AND signer != NEW.signer) BEGIN
    INSERT INTO key_changes
    SELECT url, signer, NEW.signer, NOT EXISTS (
        SELECT 1 FROM signers AS other WHERE other.signer = NEW.signer
        AND other.url NOT IN (SELECT url FROM signers WHERE signer = before.signer))
    FROM signers AS before WHERE url = NEW.url AND signer != NEW.signer AND NOT waiting
    AND (url, signer, NEW.signer) NOT IN (SELECT url, old, new FROM key_changes WHERE url = NEW.url); END;

CREATE TRIGGER redirect_added AFTER INSERT ON redirects BEGIN
    INSERT INTO key_changes SELECT url, signer, '', 0 FROM signers WHERE url = NEW.url AND NOT waiting
    ON CONFLICT DO NOTHING; END;

CREATE TRIGGER redirect_dropped AFTER DELETE ON redirects BEGIN
    INSERT INTO key_changes SELECT OLD.url, signer, '', 0 FROM signers WHERE url = OLD.target AND NOT waiting
    ON CONFLICT DO NOTHING; END;
