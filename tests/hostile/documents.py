"""Documents, keys and signatures made to exhaust whoever reads them."""

import base64
import zlib

from tests.support.web import PREFIXES

RDF = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:x="urn:x:">{}</rdf:RDF>'
DEEP = 100_000


def with_entities(declarations, text):
    node = f"<rdf:Description><x:p>{text}</x:p></rdf:Description>"
    return f"<!DOCTYPE rdf:RDF [{declarations}]>" + RDF.format(node)


def billion_laughs():
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    return with_entities(f'<!ENTITY e0 "ha">{levels}', "&e9;")


def one_entity_many_times():
    return with_entities(f'<!ENTITY e "{"x" * 100_000}">', "&e;" * 100_000)


def entity_from(url):
    return with_entities(f'<!ENTITY e SYSTEM "{url}">', "&e;")


def links(count, folder=""):
    return PREFIXES + "<#me> rdfs:seeAlso " + ",".join(f"<{folder}{n:x}>" for n in range(count)) + " ."


def long_prefix():
    return (
        f"@prefix : <urn:{'x' * 1_000_000}> . <#me> <urn:p> "
        + ",".join(f":{n}" for n in range(50_000))
        + " ."
    )


def long_namespace():
    properties = "".join(f"<y:p{n}/>" for n in range(50_000))
    return RDF.format(f'<rdf:Description xmlns:y="urn:{"x" * 1_000_000}">{properties}</rdf:Description>')


def long_vocabulary():
    properties = ",".join(f'"p{n}": 1' for n in range(50_000))
    return f'{{"@context": {{"@vocab": "urn:{"x" * 1_000_000}"}}, {properties}}}'


def compressed_packet(megabytes):
    """An OpenPGP packet that holds, compressed twice, a literal packet of zeros."""

    def packet(tag, length):
        return bytes([0xC0 | tag, 0xFF]) + length.to_bytes(4)

    packer = zlib.compressobj(1)
    inner = packer.compress(packet(11, megabytes * 2**20 + 6) + b"b\0\0\0\0\0")
    inner += b"".join(packer.compress(bytes(2**20)) for _ in range(megabytes)) + packer.flush()
    outer = zlib.compress(packet(8, len(inner) + 1) + b"\2" + inner)
    return packet(8, len(outer) + 1) + b"\2" + outer


def armoured(kind, packets):
    return f"-----BEGIN PGP {kind}-----\n\n{base64.encodebytes(packets).decode()}-----END PGP {kind}-----\n"
