-- One row, with a number that every change replaces. It is random, so that another store's is different.
CREATE TABLE revision (number INTEGER NOT NULL);
INSERT INTO revision VALUES (0)
