import os
import shutil
import socket
import subprocess
import tempfile
from ipaddress import ip_address
from pathlib import Path

import pytest
from hypothesis import settings

from foafrec.web import transport
from tests.support.command import run
from tests.support.server import Site
from tests.support.web import Web

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Give each test its own store, settings and keyring, and keep it off the network."""
    for name in list(os.environ):
        if name.startswith(("FOAFREC_", "XDG_")) or name.lower().endswith("_proxy") or name == "COLUMNS":
            monkeypatch.delenv(name)
    keyring = Path(tempfile.mkdtemp(prefix="gpg"))  # short, because the agent's socket lives in it
    monkeypatch.setenv("GNUPGHOME", str(keyring))
    monkeypatch.setenv("FOAFREC_DB", str(tmp_path / "store.db"))
    monkeypatch.setenv("FOAFREC_CONFIG", str(tmp_path / "settings.toml"))
    monkeypatch.setenv("FOAFREC_KEY_DIRECTORY", "false")
    gpgconf = shutil.which("gpgconf")
    yield tmp_path
    if gpgconf and any(keyring.iterdir()):
        subprocess.run([gpgconf, "--homedir", keyring, "--kill", "all"], check=False)
    shutil.rmtree(keyring, ignore_errors=True)


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """Fail a test that looks up or connects to any other machine, before anything leaves the process."""
    resolve, asked = socket.getaddrinfo, []

    def guarded(host, *more, **options):
        name = host.decode() if isinstance(host, bytes) else host or ""
        numeric = ":" in name or all(part[:1].isdigit() for part in name.split(".") if part)
        if not numeric and name.rstrip(".") not in ("localhost", socket.gethostname()):
            asked.append(name)
            raise socket.gaierror(socket.EAI_NONAME, "tests reach loopback only")
        return resolve(host, *more, **options)

    def guarded_socket(target, open_socket=transport.open_socket):
        if not ip_address(target.addr[0]).is_loopback:
            asked.append(target.addr[0])
            raise OSError("tests reach loopback only")
        return open_socket(target)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)  # libcurl is given every address, and looks up none
    monkeypatch.setattr(transport, "open_socket", guarded_socket)
    yield
    assert not asked, f"the test tried to reach {asked}"


@pytest.fixture
def foafrec():
    """Run the command line: `foafrec("status", "--json").json`."""
    return run


@pytest.fixture
def sites():
    """Make web servers, each a host of its own."""
    made = []

    def make(host="127.0.0.1"):
        made.append(Site(host))
        return made[-1]

    yield make
    for site in made:
        site.close()


@pytest.fixture
def site(sites):
    return sites()


@pytest.fixture
def web(site):
    return Web(site)


@pytest.fixture
def data():
    """The folder of reference cases: signatures, worked examples, and files that were once misread."""
    return Path(__file__).parent / "fixtures"
