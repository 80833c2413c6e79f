"""The real `starshard tunnel`, on a free port."""

import re
import subprocess
import tempfile

from loadtest.own_cluster import STARSHARD


class Tunnel:
    def __init__(self, gateway, *flags):
        self._command = [*STARSHARD, "tunnel", f"--url={gateway}", "--port=0", *flags]

    def __enter__(self):
        self._output = tempfile.TemporaryFile("w+")
        self._process = subprocess.Popen(self._command, stdout=self._output, stderr=subprocess.PIPE, text=True)
        ready = re.match(r"ready: (\S+) and (\S+)", line := self._process.stderr.readline())
        assert ready, line + self._process.communicate()[1]
        self.url, self.page = ready.groups()
        return self

    def __exit__(self, *_):
        """Then `printed` and `warnings` have what it wrote."""
        self._process.terminate()
        self.warnings = self._process.communicate(timeout=60)[1]
        with self._output:
            self._output.seek(0)
            self.printed = self._output.read()
        assert self._process.returncode == 0, self.warnings
