-- Whether the new key signed the hand-over too.
ALTER TABLE successions ADD COLUMN accepted INTEGER NOT NULL DEFAULT 0;
