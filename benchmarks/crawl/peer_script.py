"""A sequential crawler on httpx, rdflib and python-gnupg: python peer_script.py SEED STORE"""

import sys
import tempfile
from collections import deque
from functools import cache
from pathlib import Path
from urllib.parse import urljoin
from urllib.robotparser import RobotFileParser

import gnupg
import httpx
import rdflib
from peer_store import Document, Store

AGENT = "script"
client = httpx.Client(headers={"User-Agent": AGENT}, follow_redirects=True)


@cache
def robots(url):
    rules = RobotFileParser()
    rules.parse(client.get(url).text.splitlines())
    return rules


def get(url):
    if not robots(urljoin(url, "/robots.txt")).can_fetch(AGENT, url):
        raise PermissionError(url)
    return client.get(url).raise_for_status()


def signer(gpg, body, signature, key):
    home = Path(gpg.gnupghome)
    (home / "pubring.kbx").unlink(missing_ok=True)  # a keyring that grew would slow each call down
    (home / "signature").write_bytes(signature)
    gpg.import_keys(key)
    result = gpg.verify_data(str(home / "signature"), body)
    return result.pubkey_fingerprint if result.valid else None


def crawl(seed, store, gpg):
    seen, waiting = {seed}, deque([seed])
    while waiting:
        url = waiting.popleft()
        response = get(url)
        graph = rdflib.Graph().parse(
            data=response.content, format=response.headers["content-type"], publicID=url
        )
        document = Document(url, response.content, (map(str, triple) for triple in graph))
        signature, key = get(document.signature_url).content, get(document.key_url).content
        store.save(document, signature, key, signer(gpg, document.body, signature, key))
        waiting.extend(link for link in document.links if link not in seen)
        seen.update(document.links)
    store.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        options = ["--no-autostart", "--trust-model", "always"]
        crawl(sys.argv[1], Store(sys.argv[2]), gnupg.GPG(gnupghome=home, options=options))
