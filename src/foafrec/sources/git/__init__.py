"""Opinions from a git history.

- `log` runs git, and yields commits as they are written.
- `people` decides which names and mailboxes are one person, and which are bots.
- `moves` follows folders that were moved.
- `history` says who wrote, reviewed and accepted each change.
- `evidence` adds that up for each folder.
- `opinions` turns one folder's evidence into opinions, when a question is asked.
- `source` gives those as what each rater says.
"""
