import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from tests.support.command import ROOT


def run_script(section, path):
    """Run a page's `sh` blocks as one script, with these folders on the PATH. Returns what it printed."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    script = "\n".join(re.findall(r"```sh\n(.*?)```", section, re.DOTALL)).replace("8000", str(port))
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{path}"}
    with tempfile.TemporaryDirectory() as folder:  # short, because the agents' sockets live in it
        shell = subprocess.Popen(
            [shutil.which("sh"), "-ec", f"exec > out 2>&1\n{script}"],
            cwd=folder,
            env=environment,
            start_new_session=True,
            stdin=subprocess.DEVNULL,
        )
        try:
            shell.wait(timeout=240)
            output = Path(folder, "out").read_text()
        finally:
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGTERM)
    assert shell.returncode == 0, output
    return output


def test_the_walk_through_in_the_docs():
    page = (ROOT / "docs" / "guides" / "publish.md").read_text()
    output = run_script(
        page.partition("## Two people on one machine")[2].partition("\n## ")[0], os.environ["PATH"]
    )
    assert re.search(r"1 +Bob .* 0\.90 .*\n2 +Carol .* 0\.82 ", output), output
    assert "Good signature" in output


def test_the_community_guide_with_no_gnupg(tmp_path):
    for program in ("cat", "grep", "head", "mkdir", "mv", "rm"):
        (tmp_path / program).symlink_to(shutil.which(program))
    output = run_script((ROOT / "docs" / "guides" / "community.md").read_text(), tmp_path)
    rankings = [
        re.findall(r"^\d +(\w+) ", part, re.MULTILINE) for part in output.split("Experts in Green tea")[1:]
    ]
    assert rankings == [["Dee", "Ann"], ["Dee", "Ann"], ["Dee"], ["Eli", "Dee"]], output
