"""From facts to answers: who speaks, what counts, and what it adds up to. Nothing here does I/O."""
