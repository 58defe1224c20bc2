"""press_tab.py SHELL SETUP TEXT: types the text and a tab into a real interactive shell, runs the
line, and leaves the words that it was completed to in the file `words`."""

import os
import pty
import select
import sys

shell, setup, text = sys.argv[1:]
flags = {"bash": ["--norc", "--noprofile"], "zsh": ["-f"], "fish": ["--no-config"]}[shell]
child, terminal = pty.fork()
if child == 0:
    os.execvpe(shell, [shell, *flags, "-i"], {**os.environ, "TERM": "xterm", "HOME": os.getcwd()})


def type_until(keys, marker):
    os.write(terminal, keys.encode())
    seen = b""
    while marker not in seen:
        if not select.select([terminal], [], [], 120)[0]:
            sys.exit(f"{shell} is stuck after {seen!r}")
        seen += os.read(terminal, 4096)


type_until(f"{setup}; printf 'set%s\\n' up\n", b"setup\r\n")
# Control-A and Control-E go to the ends of the line.
type_until(f"{text}\t\x01printf '%s|' \x05 >words; printf 'do%s\\n' ne\n", b"done\r\n")
os.close(terminal)
os.waitpid(child, 0)
