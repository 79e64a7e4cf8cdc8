import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from tests.support.command import ROOT


def test_the_walk_through_in_the_docs():
    page = (ROOT / "docs" / "guides" / "publish.md").read_text()
    section = page.partition("## Two people on one machine")[2].partition("\n## ")[0]
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    script = "\n".join(re.findall(r"```sh\n(.*?)```", section, re.DOTALL)).replace("8000", str(port))
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with tempfile.TemporaryDirectory() as folder:  # short, because the agents' sockets live in it
        shell = subprocess.Popen(
            ["sh", "-ec", script], cwd=folder, env=environment, text=True, start_new_session=True, **pipes
        )
        try:
            output = shell.communicate(timeout=120)[0]
        finally:
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGTERM)
    assert shell.returncode == 0, output
    assert re.search(r"1 +Bob .* 0\.90 .*\n2 +Carol .* 0\.82 ", output), output
    assert "Good signature" in output
