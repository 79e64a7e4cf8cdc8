"""Make a signed web, once, and keep it in the user's cache folder: python webs.py SIZE HOSTS SCHEME

Each person has a key, a document with ten recommendations, and a detached signature. Every tenth key is
RSA-2048 and the others Ed25519. Three documents in four are RDF/XML and the rest Turtle. The last one is
altered after signing, so that a crawler that does not verify gets the answer wrong.
"""

import marshal
import os
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

import platformdirs
import pysequoia

CACHE = platformdirs.user_cache_path("foafrec-benchmarks")
HOSTS = [f"127.0.8.{number}" for number in range(1, 201)]
PORT = 18080
RECOMMENDATIONS = 10
SUBJECT = "urn:example:tea"
BATCH = 100  # people whose keys are made, and kept, together

NAMESPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "wot": "http://xmlns.com/wot/0.1/",
    "rec": "https://w3id.org/foafrec/ns#",
}

TURTLE = (
    "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in NAMESPACES.items())
    + """
<> foaf:maker <#me> ; wot:assurance <{me}.ttl.asc> .
<#me> a foaf:Person ; foaf:name "Person {me}" ; foaf:mbox <mailto:person{me}@example.org> ;
    wot:hasKey [ a wot:PubKey ; wot:pubkeyAddress <{me}.key> ] .
{opinions}"""
)

TURTLE_OPINION = """
<#on-{other}> a rec:Recommendation ; rec:recommender <#me> ;
    rec:expert [ a foaf:Person ; foaf:name "Person {other}" ; foaf:mbox <mailto:person{other}@example.org> ;
        rdfs:seeAlso <{url}> ] ;
    rec:field <{subject}> ; rec:belief {belief} ; rec:disbelief {disbelief} .
"""

XML = (
    "<rdf:RDF"
    + "".join(f'\n xmlns:{name}="{iri}"' for name, iri in NAMESPACES.items())
    + """>
<foaf:PersonalProfileDocument rdf:about="">
 <foaf:maker rdf:resource="#me"/><wot:assurance rdf:resource="{me}.rdf.asc"/>
</foaf:PersonalProfileDocument>
<foaf:Person rdf:about="#me">
 <foaf:name>Person {me}</foaf:name><foaf:mbox rdf:resource="mailto:person{me}@example.org"/>
 <wot:hasKey><wot:PubKey><wot:pubkeyAddress rdf:resource="{me}.key"/></wot:PubKey></wot:hasKey>
</foaf:Person>{opinions}
</rdf:RDF>
"""
)

XML_OPINION = """
<rec:Recommendation rdf:about="#on-{other}">
 <rec:recommender rdf:resource="#me"/>
 <rec:expert><foaf:Person>
  <foaf:name>Person {other}</foaf:name><foaf:mbox rdf:resource="mailto:person{other}@example.org"/>
  <rdfs:seeAlso rdf:resource="{url}"/>
 </foaf:Person></rec:expert>
 <rec:field rdf:resource="{subject}"/>
 <rec:belief>{belief}</rec:belief><rec:disbelief>{disbelief}</rec:disbelief>
</rec:Recommendation>"""


class Web(NamedTuple):
    size: int
    hosts: int = len(HOSTS)
    scheme: str = "http"

    @classmethod
    def from_arguments(cls, size, hosts, scheme):
        return cls(int(size), int(hosts), scheme)

    @property
    def file(self):
        """A marshalled dict of each URL's bytes."""
        return CACHE / f"web-{self.size}-{self.hosts}-{self.scheme}.marshal"

    def url_of(self, person):
        extension = "ttl" if person // len(HOSTS) % 4 == 3 else "rdf"
        return f"{self.scheme}://{HOSTS[person % self.hosts]}:{PORT}/people/{person}.{extension}"

    def whole_answer(self):
        """Each document's URL, and how many recommendations it gives. None if it does not verify."""
        *good, altered = map(self.url_of, range(self.size))
        return dict.fromkeys(good, RECOMMENDATIONS) | {altered: None}


def document(me, web):
    chance, size, url_of = random.Random(me), web.size, web.url_of
    others = {(2 * me + 1) % size, (2 * me + 2) % size} - {me}  # a tree, so that the first leads to all
    while len(others) < RECOMMENDATIONS:
        others |= {chance.randrange(size)} - {me}
    whole, part = (TURTLE, TURTLE_OPINION) if url_of(me).endswith("ttl") else (XML, XML_OPINION)
    opinions = "".join(
        part.format(
            other=other,
            url=url_of(other),
            subject=SUBJECT,
            belief=chance.randint(30, 90) / 100,
            disbelief=chance.randint(0, 9) / 100,
        )
        for other in sorted(others)
    )
    return whole.format(me=me, opinions=opinions).encode()


def user_id(person):
    return f"Person {person} <person{person}@example.org>"


def rsa_key(person):
    """By GnuPG, which finds primes several times as fast as Sequoia."""
    with tempfile.TemporaryDirectory() as home:
        gpg = ["gpg", "--homedir", home, "--batch", "--quiet", "--pinentry-mode=loopback", "--passphrase="]
        try:
            generate = ["--quick-generate-key", user_id(person), "rsa2048", "sign", "never"]
            subprocess.run(gpg + generate, check=True, capture_output=True)
            return subprocess.check_output([*gpg, "--export-secret-keys"])
        finally:
            subprocess.run(["gpgconf", "--homedir", home, "--kill", "all"], check=False)


def secret_keys(first):
    """Those of a batch of people. Webs of all sizes share them, since RSA keys are slow to make."""
    file = CACHE / f"keys-{first}.marshal"
    if not file.exists():
        keys = [
            rsa_key(person) if person % 10 == 9 else bytes(pysequoia.Tsk.generate(user_id(person)))
            for person in range(first, first + BATCH)
        ]
        save(file, keys)
    return [pysequoia.Tsk.from_bytes(key) for key in marshal.loads(file.read_bytes())]


def batch_of_files(first, web):
    files, size = {}, web.size
    for person, key in zip(range(first, size), secret_keys(first), strict=False):
        url, body = web.url_of(person), document(person, web)
        files[url] = body if person < size - 1 else body + b"\n"
        files[f"{url}.asc"] = bytes(pysequoia.sign(key.signer(), body, mode=pysequoia.SignatureMode.DETACHED))
        files[f"{url[:-4]}.key"] = str(key.extract_certificate()).encode()
    return files


def save(file, value):
    unfinished = file.with_suffix(f".{os.getpid()}")
    unfinished.write_bytes(marshal.dumps(value))
    unfinished.replace(file)


def make(web):
    CACHE.mkdir(parents=True, exist_ok=True)
    firsts = range(0, web.size, BATCH)
    with ProcessPoolExecutor() as pool:
        batches = pool.map(batch_of_files, firsts, [web] * len(firsts))
        save(web.file, {url: body for batch in batches for url, body in batch.items()})


if __name__ == "__main__":
    make(Web.from_arguments(*sys.argv[1:]))
