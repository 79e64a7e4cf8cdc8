-- Whether an opinion of a person judges their recommendations. Such opinions are not in `batches`.
ALTER TABLE recommendations ADD COLUMN referral INTEGER NOT NULL DEFAULT 0;

CREATE INDEX unbatched_opinions ON recommendations (copy) WHERE about IS NOT NULL OR referral;

-- Format 1 dropped referrals, as opinions with no target.
INSERT OR IGNORE INTO rechecks SELECT url FROM problems WHERE kind = 'no-target'
