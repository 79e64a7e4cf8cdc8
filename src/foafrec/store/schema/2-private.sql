-- The URLs that were first fetched for a private opinion, and that no crawl has reached by public links since.
CREATE TABLE private_urls (url TEXT PRIMARY KEY) WITHOUT ROWID;

-- The subjects that only private opinions have ever used.
CREATE TABLE private_subjects (uri TEXT PRIMARY KEY) WITHOUT ROWID;

INSERT INTO private_subjects SELECT uri FROM subjects WHERE id IN (
    SELECT subject FROM copies JOIN recommendations ON copy = copies.id WHERE url = 'private:'
) AND id NOT IN (SELECT subject FROM copies JOIN recommendations ON copy = copies.id WHERE url != 'private:');

CREATE TRIGGER subject_used BEFORE INSERT ON subjects BEGIN
    DELETE FROM private_subjects WHERE uri = NEW.uri; END;

-- Where a mailbox was seen in the clear, if nowhere in public.
ALTER TABLE mailbox_spellings ADD COLUMN private_url TEXT NOT NULL DEFAULT '';
