"""Asks a real shell what it would complete a line with."""

import os
import pty
import re
import shlex
import subprocess
from contextlib import suppress

from support import BUILD

MANUAL = shlex.quote(str(BUILD / "manual"))
# In both, Esc * puts every completion on the line. The line then runs a function that prints it.
ECHO = 'ridgepoint() { printf "<%s>" "$@" >> answers; echo >> answers; }\n'
SETUPS = {
    "bash": (["bash", "--norc", "--noprofile", "-i"], f"source {MANUAL}/ridgepoint\n"),
    "zsh": (
        ["zsh", "-f", "-i"],
        f"fpath=({MANUAL} $fpath); autoload -U compinit; compinit -D -u; bindkey -e\n"
        "_all() { _main_complete; compstate[insert]=all; compstate[list]= }\n"
        "zle -C all complete-word _all; bindkey '\\e*' all\n",
    ),
}


def environment(folder):
    return {"PATH": os.environ["PATH"], "HOME": folder.parent, "TERM": "vt100", "INPUTRC": ""}


def typed_into(shell, lines, folder):
    command, setup = SETUPS[shell]
    answers = folder.parent / "answers"
    keys = setup + ECHO.replace("answers", shlex.quote(str(answers)))
    keys += "".join(f"{line}\x1b*\n" for line in lines) + "exit\n"
    ours, theirs = pty.openpty()
    ends = dict(stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True)
    command = ["timeout", "--foreground", "--signal=KILL", "120", *command]
    with subprocess.Popen(command, cwd=folder, env=environment(folder), **ends):
        os.close(theirs)
        with open(ours, "r+b", buffering=0) as terminal:
            terminal.write(keys.encode())
            with suppress(OSError):  # How a terminal tells that the shell has left.
                terminal.readall()
    printed = answers.read_text().splitlines()
    answers.unlink()
    for line, words in zip(lines, printed):
        before = line.split(" ")[1:]
        offered = re.findall(r"<(.*?)>", words)[len(before) - 1 :]
        yield [] if offered == before[-1:] else offered


def asked_of_fish(lines, folder):
    script = f"source {MANUAL}/ridgepoint.fish\n"
    script += "".join(f"complete -C {shlex.quote(line)}; echo @\n" for line in lines)
    command = ["fish", "--no-config", "-c", script]
    output = subprocess.check_output(command, cwd=folder, env=environment(folder), text=True)
    for answer in output.split("@\n")[:-1]:
        yield [line.split("\t")[0] for line in answer.splitlines()]


def completions(shell, lines, folder):
    """The set of words for each line. The shell's own files go in the folder's parent."""
    answers = asked_of_fish(lines, folder) if shell == "fish" else typed_into(shell, lines, folder)
    words = [{word.rstrip("/").split("=")[-1] for word in answer} for answer in answers]
    assert len(words) == len(lines), words
    return dict(zip(lines, words))
