"""The yardstick: load a store's opinions into networkx, and print the top of a personalised PageRank."""

import heapq
import sqlite3
import sys

import networkx as nx

db = sqlite3.connect(sys.argv[1])
people = dict(db.execute("SELECT links, id FROM mentions WHERE links != ''"))
copies = db.execute("SELECT id, url, author FROM copies ORDER BY id")
authors = {copy: people.get(url, author) for copy, url, author in copies}  # a table's rows have no URL
rows = db.execute("SELECT copy, person, belief FROM recommendations WHERE subject = 1")
graph = nx.DiGraph()
graph.add_weighted_edges_from((authors[copy], person, belief) for copy, person, belief in rows)
scores = nx.pagerank(graph, personalization={next(iter(authors.values())): 1})
assert len(scores) == int(sys.argv[2]), "the peer did not rank everyone"
for person in heapq.nlargest(20, scores, key=scores.get):
    print(*db.execute("SELECT name FROM mentions WHERE id = ?", (person,)).fetchone(), scores[person])
