-- The kind of source that each copy comes from: a value of `SourceKind`.
ALTER TABLE copies ADD COLUMN kind TEXT NOT NULL DEFAULT 'signed';
UPDATE copies SET kind = 'private' WHERE url = 'private:';
UPDATE copies SET kind = 'table' WHERE url GLOB 'table:*';

-- The tables that were given no subject, so that their name stands for one. Format 1 did not record which.
CREATE TABLE tables_without_subject (url TEXT PRIMARY KEY) WITHOUT ROWID;
INSERT INTO tables_without_subject SELECT DISTINCT url FROM copies WHERE kind = 'table'
