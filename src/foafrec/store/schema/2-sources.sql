-- The kind of source that each copy comes from: a value of `SourceKind`.
ALTER TABLE copies ADD COLUMN kind TEXT NOT NULL DEFAULT 'signed';
UPDATE copies SET kind = 'private' WHERE url = 'private:';
UPDATE copies SET kind = 'table' WHERE url GLOB 'table:*'
