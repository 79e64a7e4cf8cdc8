"""Write and sign the example web: `python examples/make_web.py [FOLDER]`. It needs GnuPG.

Every run makes new keys, and throws their secret halves away.
"""

import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from hashlib import sha1
from itertools import permutations
from pathlib import Path

import gnupg
import rdflib

SIGNED_ON = "20250301T120000"  # long past, so that no reader's clock finds a signature in the future
SAID_ON = "2025-02-14"
PREFIXES = """\
@prefix rec:  <https://w3id.org/foafrec/ns#> .
@prefix foaf: <http://xmlns.com/foaf/0.1/> .
@prefix wot:  <http://xmlns.com/wot/0.1/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix dct:  <http://purl.org/dc/terms/> .
"""

TEA, GREEN_TEA, COFFEE, BAKING = (f"subjects.ttl#{term}" for term in ("tea", "green-tea", "coffee", "baking"))
LEAF, ESPRESSO = "drinks.ttl#leaf", "drinks.ttl#espresso"

PAGES = {
    "subjects.ttl": """\
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .

<> a skos:ConceptScheme .

<#tea> a skos:Concept ; skos:inScheme <> ;
    skos:prefLabel "Tea"@en, "Чай"@ru, "茶"@zh .

<#green-tea> a skos:Concept ; skos:inScheme <> ;
    skos:prefLabel "Green tea"@en, "緑茶"@ja ;
    skos:broader <#tea> .

<#coffee> a skos:Concept ; skos:inScheme <> ;
    skos:prefLabel "Coffee"@en, "Καφές"@el .

<#baking> a skos:Concept ; skos:inScheme <> ;
    skos:prefLabel "Baking"@en .
""",
    "drinks.ttl": """\
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .

<> a skos:ConceptScheme .

<#leaf> a skos:Concept ; skos:inScheme <> ;
    skos:prefLabel "Leaf infusions"@en ;
    skos:closeMatch <subjects.ttl#tea> .

<#espresso> a skos:Concept ; skos:inScheme <> ;
    skos:prefLabel "Espresso"@en ;
    skos:broadMatch <subjects.ttl#coffee> .
""",
    "water.html": """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>Hard water, soft tea</title>
<h1>Hard water, soft tea</h1>
<p>An invented article by Νίκος Παππάς, which others in this web rate.</p>
</html>
""",
}


@dataclass
class Person:
    handle: str
    name: str
    syntax: str = "ttl"
    """The extension of their document, or "" if they have none."""
    signs: bool = True
    statements: list[str] = field(default_factory=list)
    added_by_forger: list[str] = field(default_factory=list)

    @property
    def mailbox(self) -> str:
        return f"{self.handle}@example.org"

    @property
    def file(self) -> str:
        return f"{self.handle}.{self.syntax}"

    def described(self, *, hashed: bool = False) -> str:
        """A blank node. Its link is what vouches for the key that signed their document."""
        mailto = f"mailto:{self.mailbox}"
        digest = sha1(mailto.encode(), usedforsecurity=False).hexdigest()
        mailbox = f'foaf:mbox_sha1sum "{digest}"' if hashed else f"foaf:mbox <{mailto}>"
        link = f" ; rdfs:seeAlso <{self.file}>" if self.syntax else ""
        return f'[ a foaf:Person ; foaf:name "{self.name}" ;\n        {mailbox}{link} ]'

    def recommends(self, expert, subject, belief, disbelief=0.0, comment="", *, node="[]", hashed=False):
        target = f"rec:expert {expert.described(hashed=hashed)}"
        self.statements.append(recommendation(node, target, subject, belief, disbelief, comment))

    def rates(self, thing, subject, belief, disbelief=0.0, comment=""):
        self.statements.append(
            recommendation("[]", f"rec:about <{thing}>", subject, belief, disbelief, comment)
        )

    def cites(self, work, title, maker=None):
        """Say who wrote something: by default, oneself."""
        who = maker.described(hashed=True) if maker else "<#me>"
        self.statements.append(f'<{work}> a foaf:Document ; dct:title "{title}" ;\n    foaf:maker {who} .')

    def document(self, *, forged: bool = False) -> bytes:
        signature = f" ; wot:assurance <{self.file}.asc>" if self.signs else ""
        key = (
            f" ;\n    wot:hasKey [ a wot:PubKey ; wot:pubkeyAddress <{self.handle}.key> ]"
            if self.signs
            else ""
        )
        parts = [
            f"<> a foaf:PersonalProfileDocument ; foaf:maker <#me>{signature} .",
            f'<#me> a foaf:Person ; foaf:name "{self.name}" ; foaf:mbox <mailto:{self.mailbox}>{key} .',
            *self.statements,
            *(self.added_by_forger if forged else ()),
        ]
        turtle = PREFIXES + "\n" + "\n\n".join(parts) + "\n"
        return (as_rdf_xml(turtle, self.file) if self.syntax == "rdf" else turtle).encode()


def recommendation(node, target, subject, belief, disbelief, comment):
    numbers = f"rec:belief {belief:.2f} ; rec:disbelief {disbelief:.2f}"
    return (
        f"{node} a rec:Recommendation ;\n    {target} ;\n    rec:field <{subject}> ;\n"
        f"    {numbers} ; rec:uncertainty {abs(1 - belief - disbelief):.2f} ;\n"
        f'    dct:date "{SAID_ON}"' + (f' ;\n    rdfs:comment "{comment}" .' if comment else " .")
    )


def as_rdf_xml(turtle, file):
    """rdflib works in absolute IRIs, so lend it a folder and take that out again."""
    folder = "http://folder.invalid/"
    graph = rdflib.Graph(store="SimpleMemory", bind_namespaces="core")
    graph.parse(data=turtle, publicID=folder + file)
    xml = graph.serialize(format="pretty-xml", max_depth=10)
    xml = re.sub(r' rdf:nodeID="\w+"', "", xml)  # no blank node here is used twice
    return xml.replace(folder + file + "#", "#").replace(folder, "")


def story() -> list[Person]:
    people = [
        alice := Person("alice", "Alice Archer"),
        bob := Person("bob", "Bob Baptiste"),
        carol := Person("carol", "Carol Chaudhry", "rdf"),
        dave := Person("dave", "Dave Delgado"),
        meiling := Person("meiling", "王美玲"),
        olga := Person("olga", "Ольга Соколова"),
        ken := Person("ken", "佐藤健", "rdf"),
        grace := Person("grace", "Grace Wanjiru", "", signs=False),
        nikos := Person("nikos", "Νίκος Παππάς", signs=False),
        oscar := Person("oscar", "Oscar Öberg", "rdf"),
        frank := Person("frank", "Frank Foley"),
        fiona := Person("fiona", "Fiona Frost"),
        felix := Person("felix", "Felix Fuchs"),
        eve := Person("eve", "Eve Ellis"),
        mallory := Person("mallory", "Mallory Marsh"),
        heidi := Person("heidi", "Heidi Huber"),
        trent := Person("trent", "Trent Tucker", "", signs=False),
    ]
    egos = [Person(name.lower(), f"{name} Ellison") for name in ("Eva", "Evelyn", "Evita")]

    # The diamond. No other opinion that counts in tea is about Bob, Carol or Dave.
    alice.recommends(bob, TEA, 0.8, 0.05, "Taught me to cup.")
    alice.recommends(carol, TEA, 0.7, 0.1, "Runs the tea room on the corner.")
    bob.recommends(dave, TEA, 0.9, 0, "Thirty years a buyer, and never sold me a bad leaf.")
    carol.recommends(dave, TEA, 0.85, 0.05, "I buy whatever he tells me to.", hashed=True)

    # A named recommendation, which someone else endorses.
    alice.recommends(olga, TEA, 0.65, 0, "Judges at the spring fair.")
    dave.recommends(meiling, TEA, 0.9, 0, "The finest oolong maker I have met.", node="<#on-meiling>")
    olga.rates("dave.ttl#on-meiling", TEA, 0.9, 0, "Dave is right about her.")
    olga.statements.append(f"<dave.ttl#on-meiling> rec:expert {meiling.described()} .")

    # Opinions in a narrower subject and in the second vocabulary. Grace has no key and no document.
    meiling.recommends(ken, GREEN_TEA, 0.95, 0, "Nobody steams sencha better.")
    olga.recommends(grace, LEAF, 0.9, 0, "Manages the estate that my best samples come from.")
    ken.recommends(grace, LEAF, 0.7, 0)

    # Nobody recommends Nikos in tea, but his article is rated.
    for reader, belief in ((bob, 0.9), (meiling, 0.8)):
        reader.rates("water.html", TEA, belief, 0, "It changed how I brew.")
        reader.cites("water.html", "Hard water, soft tea", nikos)
    dave.cites("#buyers-year", "A buyer's year")
    meiling.cites("#roasting", "Roasting oolong over charcoal")
    olga.cites("#blends", "Blends for a small tea room", carol)

    # Oscar is contested.
    bob.recommends(oscar, TEA, 0.8, 0, "A bold blender.")
    carol.recommends(oscar, TEA, 0, 0.75, "Hides stale leaf under bergamot.")

    # A clique, with one faint way in.
    carol.recommends(frank, TEA, 0.3, 0, "Keen, at least.")
    for one, other in permutations((frank, fiona, felix), 2):
        one.recommends(other, TEA, 0.99, 0, "Simply the best.")

    # Eve's alter egos have keys of their own, and praise her and each other.
    alice.recommends(eve, TEA, 0.25, 0, "Met her once.")
    for one, other in permutations((eve, *egos), 2):
        one.recommends(other, TEA, 1, 0, "A world authority.")

    # Mallory is distrusted, so his spite costs Meiling nothing.
    alice.recommends(mallory, TEA, 0, 0.9, "Sold me dyed leaves.")
    mallory.recommends(meiling, TEA, 0, 1, "Overrated.")

    # Trent's only praise is in a forged document and an unsigned one.
    bob.recommends(heidi, TEA, 0.6, 0.1)
    heidi.added_by_forger.append(
        recommendation("[]", f"rec:expert {trent.described()}", TEA, 1, 0, "Buy from Trent!")
    )
    nikos.recommends(trent, TEA, 0.9)

    # Trust does not carry over to unrelated subjects.
    alice.recommends(oscar, COFFEE, 0.85, 0, "Roasts his own.")
    alice.recommends(carol, COFFEE, 0.5, 0.1)
    oscar.recommends(nikos, ESPRESSO, 0.9, 0, "Pulls the best shot in town.")
    carol.recommends(nikos, COFFEE, 0.7)
    alice.recommends(fiona, BAKING, 0.9, 0, "Her scones!")
    fiona.recommends(bob, BAKING, 0.6, 0.1)
    return people + egos


def publish(person: Person, folder: Path, gpg: gnupg.GPG) -> None:
    (folder / person.file).write_bytes(person.document(forged=True))
    if not person.signs:
        return
    recipe = gpg.gen_key_input(
        key_type="EDDSA",
        key_curve="ed25519",
        key_usage="sign",
        name_real=person.name,
        name_email=person.mailbox,
        expire_date=0,
        no_protection=True,
    )
    key = gpg.gen_key(recipe)
    signature = gpg.sign(person.document(), keyid=key.fingerprint, detach=True, clearsign=False)
    if not (key.fingerprint and signature):
        sys.exit(f"GnuPG could not sign for {person.mailbox}:\n{key.stderr}{signature.stderr}")
    (folder / f"{person.file}.asc").write_bytes(signature.data)
    (folder / f"{person.handle}.key").write_bytes(gpg.export_keys(key.fingerprint).encode())


def make_web(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in PAGES.items():
        (folder / name).write_bytes(text.encode())
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        gpg = gnupg.GPG(gnupghome=home, options=["--faked-system-time", f"{SIGNED_ON}!"])
        gpg.encoding = "utf-8"
        try:
            for person in story():
                if person.syntax:
                    publish(person, folder, gpg)
        finally:
            subprocess.run(["gpgconf", "--homedir", home, "--kill", "all"], check=False)


if __name__ == "__main__":
    make_web(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent / "web")
