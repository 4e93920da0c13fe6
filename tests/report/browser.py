"""Headless Chromium, driven through chromedriver's HTTP protocol on this machine."""

import base64
import http.client
import io
import json
import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from unicodedata import normalize

import pypdf

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
DRIVER = shutil.which("chromedriver")
FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
]
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"


class Browser:
    def __init__(self, port, profile):
        self.port, self.prefix = port, ""
        options = {"binary": CHROMIUM, "args": [*FLAGS, f"--user-data-dir={profile}"]}
        wanted = {"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "ALL"}}
        session = self.call("/session", {"capabilities": {"alwaysMatch": wanted}})
        self.prefix = f"/session/{session['sessionId']}"

    def call(self, path, body=None, method="POST"):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        connection.request(method, self.prefix + path, None if body is None else json.dumps(body))
        response = connection.getresponse()
        value = json.load(response)["value"]
        connection.close()
        assert response.status == 200, value
        return value

    def open(self, path, width=1280, height=900, fragment=""):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        command = {"cmd": "Emulation.setDeviceMetricsOverride", "params": metrics}
        self.call("/goog/cdp/execute", command)
        self.call("/url", {"url": "about:blank"})
        self.call("/url", {"url": path.absolute().as_uri() + fragment})

    def run(self, script, *arguments):
        return self.call("/execute/sync", {"script": script, "args": arguments})

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.run(script, selector)

    def click(self, selector):
        self.call(f"{self._element(selector)}/click", {})
        self.settle()

    def type(self, selector, text):
        self.call(f"{self._element(selector)}/value", {"text": text})

    def choose(self, select, text):
        position = self.texts(f"{select} option").index(text) + 1
        self.click(f"{select} option:nth-child({position})")

    def settle(self):
        """Let events such as a change of address be handled."""
        self.run("return new Promise(r => requestAnimationFrame(() => setTimeout(r)))")

    def errors(self):
        """Errors in scripts, and loads that were blocked or failed, since the last call."""
        log = self.call("/se/log", {"type": "browser"})
        return [entry["message"] for entry in log if entry["level"] == "SEVERE"]

    def press(self, key):
        """Press a key wherever the focus is."""
        strokes = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        self.call("/actions", {"actions": [{"type": "key", "id": "keys", "actions": strokes}]})
        self.settle()

    def back(self):
        self.call("/back", {})
        self.settle()

    def pasted(self):
        """What Ctrl-V puts into a field, which must lie in the dialog if that is open."""
        self.run("""(document.querySelector("dialog[open]") ?? document.body)
            .append(document.createElement("textarea"))""")
        self.type("textarea", "\ue009v")
        return self.run("const e = document.querySelector('textarea'); e.remove(); return e.value")

    def sheets(self):
        """The text of each printed page, without spaces."""
        pages = pypdf.PdfReader(io.BytesIO(base64.b64decode(self.call("/print", {})))).pages
        return ["".join(normalize("NFKC", page.extract_text()).split()) for page in pages]

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.call("/screenshot", method="GET")))

    def _element(self, selector):
        found = self.call("/element", {"using": "css selector", "value": selector})
        return f"/element/{found[ELEMENT]}"


@contextmanager
def started(profile):
    with subprocess.Popen([DRIVER, "--port=0"], stdout=subprocess.PIPE, text=True) as driver:
        try:
            ports = (re.search(r"successfully on port (\d+)", line) for line in driver.stdout)
            browser = Browser(int(next(filter(None, ports))[1]), profile)
            try:
                yield browser
            finally:
                browser.call("", method="DELETE")
        finally:
            driver.terminate()
