"""A small web of people with real keys, so that a test reads like its story."""

import hashlib
import itertools

import pysequoia

from foafrec import Opinion
from tests.support.command import run

TEA = "urn:example:tea"  # not a web URL, so a crawl has nothing to look up
PREFIXES = """\
@prefix rec: <https://w3id.org/foafrec/ns#> .
@prefix foaf: <http://xmlns.com/foaf/0.1/> .
@prefix wot: <http://xmlns.com/wot/0.1/> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix dct: <http://purl.org/dc/terms/> .
"""


class Signer:
    """A fresh key, whose user IDs claim these mailboxes."""

    def __init__(self, name, *mailboxes):
        self.secret = pysequoia.Tsk.generate(user_ids=[f"{name} <{mailbox}>" for mailbox in mailboxes])
        self.cert = self.secret.extract_certificate()
        self.fingerprint = self.cert.fingerprint.upper()

    @property
    def public(self):
        return str(self.cert).encode()

    def sign(self, body):
        return bytes(pysequoia.sign(self.secret.signer(), body, mode=pysequoia.SignatureMode.DETACHED))


class Person:
    """Someone with a key and a Turtle document, which `Web.publish` writes whenever it has changed."""

    def __init__(self, web, handle, name=None, mailboxes=None, site=None, key=None, publishes=True):
        self.web, self.handle, self.name = web, handle, name or handle
        self.mailboxes = mailboxes or [f"{self.name}@example.org"]
        self.site = site or web.site
        self.key = key or Signer(self.name, *self.mailboxes)
        self.publishes = publishes
        self.statements = []
        self.url = self.site.url(f"{handle}.ttl")
        self.webid = f"<{self.url}#me>"
        self._published = None

    def described(self, *, link=True, fingerprint=False, mailbox=None, hashed=False, name=None):
        """A blank node for this person. `link` may also be another URL."""
        mailto = f"mailto:{mailbox or self.mailboxes[0]}"
        digest = hashlib.sha1(mailto.encode()).hexdigest()
        parts = ["a foaf:Person", f'foaf:name "{name or self.name}"']
        parts.append(f'foaf:mbox_sha1sum "{digest}"' if hashed else f"foaf:mbox <{mailto}>")
        if link and (self.publishes or link is not True):
            parts.append(f"rdfs:seeAlso <{self.url if link is True else link}>")
        if fingerprint:
            parts.append(f'wot:fingerprint "{self.key.fingerprint}"')
        return f"[ {' ; '.join(parts)} ]"

    def says(self, turtle):
        self.statements.append(turtle)
        return self

    def knows(self, other, **how):
        return self.says(f"<#me> foaf:knows {self.web.person(other).described(**how)} .")

    def recommends(self, other, belief=0, disbelief=0, *, subject=TEA, node="[]", more="", **how):
        """`other` may also be a node in Turtle. `how` goes to `described`; `more` is more Turtle."""
        written = isinstance(other, str) and other.startswith(("<", "["))
        expert = other if written else self.web.person(other).described(**how)
        return self._opines(node, f"rec:expert {expert} ; {more}", belief, disbelief, subject)

    def rates(self, thing, belief=0, disbelief=0, *, subject=TEA, more=""):
        return self._opines("[]", f"rec:about <{thing}> ; {more}", belief, disbelief, subject)

    def _opines(self, node, rest, belief, disbelief, subject):
        numbers = f"rec:belief {belief} ; rec:disbelief {disbelief}"
        return self.says(f"{node} a rec:Recommendation ; rec:field <{subject}> ; {numbers} ; {rest} .")

    @property
    def body(self):
        mailboxes = ", ".join(f"<mailto:{mailbox}>" for mailbox in self.mailboxes)
        head = (
            f"<> foaf:maker <#me> ; wot:assurance <{self.handle}.ttl.asc> .\n"
            f'<#me> a foaf:Person ; foaf:name "{self.name}" ; foaf:mbox {mailboxes} ;\n'
            f"    wot:hasKey [ a wot:PubKey ; wot:pubkeyAddress <{self.handle}.key> ] .\n"
        )
        return (PREFIXES + head + "\n".join(self.statements)).encode()

    def publish(self):
        if self.publishes and self._published != (self.body, self.key.public):
            self._published = (self.body, self.key.public)
            self.site.put(f"{self.handle}.ttl", self.body)
            self.site.put(f"{self.handle}.ttl.asc", self.key.sign(self.body))
            self.site.put(f"{self.handle}.key", self.key.public)

    def copied_to(self, site):
        """Put the document as it is now, with its signature and key, on another site. Gives its URL."""
        self.publish()
        for suffix in ("ttl", "ttl.asc", "key"):
            site.put(f"{self.handle}.{suffix}", self.site.pages[f"/{self.handle}.{suffix}"])
        return site.url(f"{self.handle}.ttl")


class Web:
    def __init__(self, site):
        self.site = site
        self.everyone = {}
        self._numbers = itertools.count()

    def person(self, handle, **details):
        """The person with this handle, made on first use."""
        if isinstance(handle, Person):
            return handle
        if handle not in self.everyone:
            self.everyone[handle] = Person(self, handle, **details)
        return self.everyone[handle]

    def people(self, count):
        return [self.person(f"extra{next(self._numbers)}") for _ in range(count)]

    def publish(self):
        for person in self.everyone.values():
            person.publish()

    def crawl(self, *seeds):
        """Publish what has changed, then crawl everything from these people. Default: alice."""
        urls = [self.person(seed).url for seed in seeds or ["alice"]]
        self.publish()
        return run("crawl", "--all", *urls)

    def ranking(self, *options, subject=TEA):
        """The JSON of `experts`, from the store as it is."""
        return run("experts", "--subject", subject, "--top", 0, "--all", "--json", *options).checked(
            "experts"
        )

    def experts(self, *options, subject=TEA):
        """Each name's derived opinion. Of two people with one name, the one ranked higher."""
        rows = reversed(self.ranking(*options, subject=subject)["experts"])
        return {row["name"]: Opinion(row["belief"], row["disbelief"], row["uncertainty"]) for row in rows}

    def beliefs(self, *options, subject=TEA):
        return {name: opinion.belief for name, opinion in self.experts(*options, subject=subject).items()}
