"""A real Firefox with a new profile, driven through its own Marionette protocol."""

import json
import shutil
import socket
from contextlib import contextmanager

from tests.conftest import lacking
from tests.processes import started

PREFERENCES = {
    "marionette.port": 0,
    # No name is resolved, so the browser's own services are not called.
    "network.dns.disabled": True,
    "network.connectivity-service.enabled": False,
    "network.captive-portal-service.enabled": False,
}


class Firefox:
    def __init__(self, connection, process):
        self.wait = process.wait
        self._stream, self._last_id = connection.makefile("rwb"), 0
        self._receive()
        self.call("WebDriver:NewSession", timeouts={"script": 120_000})

    def call(self, command, **parameters):
        self._last_id += 1
        message = json.dumps([0, self._last_id, command, parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert not error, error
        return result

    def in_page(self, script, *values):
        """Run the body of an async function, which has `values`."""
        wrapped = f"return (async (...values) => {{ {script} }})(...arguments);"
        return self.call("WebDriver:ExecuteScript", script=wrapped, args=values)["value"]

    def as_browser(self, script, *values):
        """Likewise, as the browser's own code."""
        self.call("Marionette:SetContext", value="chrome")
        try:
            return self.in_page(script, *values)
        finally:
            self.call("Marionette:SetContext", value="content")

    def _receive(self):
        length = b""
        while (character := self._stream.read(1)).isdigit():
            length += character
        return json.loads(self._stream.read(int(length)))


@contextmanager
def running_firefox(folder, **preferences):
    program = (
        shutil.which("firefox-esr")
        or shutil.which("firefox")
        or lacking("Firefox is not on the PATH")
    )
    profile = folder / "firefox-profile"
    profile.mkdir(exist_ok=True)
    lines = (
        f"user_pref({json.dumps(k)}, {json.dumps(v)});\n"
        for k, v in (PREFERENCES | preferences).items()
    )
    (profile / "user.js").write_text("".join(lines), encoding="utf-8")
    port_file = profile / "MarionetteActivePort"
    port_file.unlink(missing_ok=True)
    options = ["--headless", "--marionette", "--remote-allow-system-access", "--no-remote"]

    def port():
        return port_file.exists() and port_file.read_text(encoding="utf-8").strip()

    with (
        started([program, *options, "--profile", profile], lambda _: port()) as (process, _),
        socket.create_connection(("127.0.0.1", int(port())), 150) as connection,
    ):
        yield Firefox(connection, process)
