"""What both peers do with a document's triples: pick out links and recommendations, and store them."""

import sqlite3
from collections import defaultdict
from contextlib import closing

FOAF = "http://xmlns.com/foaf/0.1/"
WOT = "http://xmlns.com/wot/0.1/"
REC = "https://w3id.org/foafrec/ns#"
SEE_ALSO = "http://www.w3.org/2000/01/rdf-schema#seeAlso"
BATCH = 256


class Document:
    def __init__(self, url, body, triples):
        """`triples` are of plain strings."""
        self.url, self.body = url, body
        nodes = defaultdict(dict)
        for subject, predicate, value in triples:
            nodes[subject][predicate] = value
        me = nodes[nodes[url][FOAF + "maker"]]
        self.signature_url = nodes[url][WOT + "assurance"]
        self.key_url = nodes[me[WOT + "hasKey"]][WOT + "pubkeyAddress"]
        self.links = [node[SEE_ALSO] for node in nodes.values() if SEE_ALSO in node]
        self.recommendations = []
        for node in nodes.values():
            if expert := nodes.get(node.get(REC + "expert")):
                who = expert[FOAF + "mbox"], expert[FOAF + "name"], expert[SEE_ALSO]
                opinion = float(node[REC + "belief"]), float(node[REC + "disbelief"])
                self.recommendations.append((*who, node[REC + "field"], *opinion))


class Store:
    def __init__(self, path):
        self.db = sqlite3.connect(path)
        self.db.executescript("""
            PRAGMA journal_mode = WAL;
            PRAGMA synchronous = NORMAL;
            CREATE TABLE documents (id INTEGER PRIMARY KEY, url TEXT UNIQUE, body, signature, key, signer);
            CREATE TABLE recommendations (document, mailbox, name, link, subject, belief, disbelief);
        """)

    def save(self, document, signature, key, signer):
        """`signer` is a fingerprint, or None if the signature is not good."""
        row = document.url, document.body, signature, key, signer
        number = self.db.execute("INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid
        if signer:
            rows = [(number, *recommendation) for recommendation in document.recommendations]
            self.db.executemany("INSERT INTO recommendations VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
        if number % BATCH == 0:
            self.db.commit()

    def close(self):
        self.db.commit()
        self.db.close()


def stored_answer(path):
    with closing(sqlite3.connect(path)) as db:
        counts = dict(db.execute("SELECT document, count(*) FROM recommendations GROUP BY document"))
        rows = db.execute("SELECT id, url, signer FROM documents")
        return {url: counts.get(number, 0) if signer else None for number, url, signer in rows}
