"""The program in a pane of tmux, under a shell that does not repair the terminal after it."""

import itertools
import os
import re
import shlex
import shutil
import subprocess
import termios
import time
import unittest

from support import BUILD, Case

needs_tmux = unittest.skipUnless(shutil.which("tmux"), "tmux is not installed")

# It waits for a line before it starts the program, and before it continues one that has stopped.
SCRIPT = """
set -m; trap : INT; ulimit -c 0; echo ready; read line
sh -c 'echo $$ > {pid}; exec "$@"' - {command}
status=$?
while [ $status = 148 ]; do echo suspended; read line; fg > /dev/null; status=$?; done
echo "exit status $status."; read line
"""
OURS = ("LC_ALL", "LC_CTYPE", "NO_COLOR", "COLUMNS", "LINES", "TMUX")
NUMBERS = itertools.count()


def wait_until(look, is_right):
    deadline = time.monotonic() + 30
    while not is_right(seen := look()):
        assert time.monotonic() < deadline, f"it stayed like this:\n{seen}"
        time.sleep(0.005)
    return seen


class Terminal:
    def __init__(self, folder, args, size, env, typed_ahead):
        self.socket = folder / f"tmux{next(NUMBERS)}"
        self.pid_file = self.socket.with_suffix(".pid")
        self.log = self.socket.with_suffix(".log")
        self.log.touch()
        settings = {"LANG": "C.UTF-8", "TERM": "screen", **env}
        command = ["env", *(f"{k}={v}" for k, v in settings.items()), BUILD / "ridgepoint", *args]
        script = SCRIPT.format(pid=self.pid_file.name, command=shlex.join(map(str, command)))
        self.tmux(
            *("set", "-g", "status", "off", ";", "set", "-s", "escape-time", 0, ";", "new", "-d"),
            *("-x", size[0], "-y", size[1], "-c", folder, "sh", "-c", script),
        )
        self.see("ready")
        self.tmux("pipe-pane", f"cat > {shlex.quote(str(self.log))}")
        self.at_start = self.state()
        self.press("Enter", *typed_ahead)

    def tmux(self, *args):
        return subprocess.run(
            ["tmux", "-u", "-f", os.devnull, "-S", self.socket, *map(str, args)],
            env={k: v for k, v in os.environ.items() if k not in OURS},
            stdout=subprocess.PIPE,
            encoding="utf-8",
            check=True,
        ).stdout

    def close(self):
        if self.socket.exists():
            self.tmux("kill-server")
            self.socket.unlink()

    @property
    def pid(self):
        return int(self.pid_file.read_text())

    def state(self):
        """What a program may change of a terminal, and has to put back."""
        flags = "#{alternate_on} #{cursor_flag} #{keypad_cursor_flag} #{keypad_flag} #{pane_title}"
        device, flags = self.tmux("display", "-p", "#{pane_tty} " + flags).split(" ", 1)
        descriptor = os.open(device, os.O_RDONLY | os.O_NOCTTY)
        try:
            return flags, termios.tcgetattr(descriptor)
        finally:
            os.close(descriptor)

    def press(self, *keys):
        """Keys by tmux's names for them; any other word is typed."""
        self.tmux("send", *keys)
        return self

    def resize(self, width, height):
        self.tmux("resize-window", "-x", width, "-y", height)
        return self

    def text(self):
        return self.tmux("capture-pane", "-p")

    def inked(self):
        return self.tmux("capture-pane", "-p", "-e")

    def all_output(self):
        """Every byte that the program wrote, once it has ended."""
        return wait_until(self.log.read_bytes, lambda output: b"exit status" in output)

    def see(self, *parts, without=None):
        def is_right(text):
            return all(part in text for part in parts) and not (without and without in text)

        return wait_until(self.text, is_right)

    def see_cursor_on(self, start):
        """The line below the tabs that starts in reverse."""
        marked = re.compile(
            rf"\n(\x1b\[[\d;]*m)*\x1b\[([\d;]*;)?7m(\x1b\[[\d;]*m)* *{re.escape(start)}"
        )
        wait_until(self.inked, marked.search)
        return self


class TerminalCase(Case):
    def start(self, *args, size=(80, 24), env=None, typed_ahead=()):
        terminal = Terminal(self.folder, args, size, env or {}, typed_ahead)
        self.addCleanup(terminal.close)
        return terminal

    def assert_ends(self, terminal, status):
        text = terminal.see("exit status")
        self.assertIn(f"exit status {status}.", text)
        self.assertEqual(terminal.state(), terminal.at_start)
        return text

    def quit(self, terminal):
        """A sanitizer's report would change the status."""
        self.assert_ends(terminal.press("q"), 0)
