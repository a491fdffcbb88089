"""Starts `ridgepoint serve` on a free port of the loopback address, and asks it as a page would."""

import http.client
import json
import os
import re
import signal
import subprocess
import time
from urllib.parse import urlencode

from support import BUILD, Case, Report, generate
from traces import write_nsys


class Server:
    def __init__(self, *args, env=None, cwd=None):
        self.process = subprocess.Popen(
            [BUILD / "ridgepoint", *map(str, args)],
            stdout=subprocess.PIPE,
            text=True,
            cwd=cwd,
            env={**os.environ, **(env or {})},
        )
        self.greeting = "".join(self.process.stdout.readline() for _ in range(3))
        port, self.token = re.search(r"http://127.0.0.1:(\d+)/(\w+)/", self.greeting).groups()
        self.port = int(port)

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        self.process.stdout.close()
        return self.process.wait(60)

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)

    def send(self, path, method="GET", body=None, **headers):
        connection = self.connect()
        try:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            self.headers = response.headers
            return response.status, response.read()
        finally:
            connection.close()

    def call(self, route, body=None, **parameters):
        """A body, even an empty one, makes it a POST."""
        path = f"/{self.token}/api/{route}?{urlencode(parameters, doseq=True)}"
        return self.send(path, "GET" if body is None else "POST", body)

    def json(self, route, body=None, **parameters):
        status, text = self.call(route, body, **parameters)
        assert status == 200, text
        return json.loads(text)

    def report(self, route, body=None, **parameters):
        return Report(json.dumps(self.json(route, body, **parameters)))

    def settled(self):
        """The captures, once none is opening."""
        while any(c["state"] == "opening" for c in self.json("captures")["captures"]):
            time.sleep(0.01)
        return self.json("captures")["captures"]

    def open(self, path, **choices):
        id = self.json("open", "", path=path, **choices)["id"]
        return next(capture for capture in self.settled() if capture["id"] == id)


class Serving(Case):
    def setUp(self):
        super().setUp()
        self.folder = self.folder.resolve()
        self.root = self.folder / "served"
        self.workload = generate(self.root / "w", "--dispatches", 12, "--arch", "gfx90a")
        self.trace = write_nsys(self.root / "run.sqlite")

    def serve(self, *args, **options):
        server = Server(*args, **options)
        self.addCleanup(lambda: self.assertEqual(server.stop(), 0))
        server.settled()
        return server

    def serve_root(self, *flags, **options):
        return self.serve("serve", self.root, "--port", 0, *flags, **options)
