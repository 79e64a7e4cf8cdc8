-- Format 1's readers refused documents that are now understood. Without validators, such a document is
-- downloaded and judged again at its next visit, though its server would say that it has not changed.
UPDATE addresses SET versions = '' WHERE verdict NOT IN ('valid', 'weak')
