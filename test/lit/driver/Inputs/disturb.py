"""usage: disturb.py catscan|worker|ignored SIGNAL PIPE COMMAND...

Runs the command until one of its processes opens the named pipe. Then it sends the signal to
catscan, to its one worker, or to a catscan that was started with that signal ignored. It prints the
status, and whatever is left of processes and temporary files.
"""

import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

whom, name, pipe, *command = sys.argv[1:]
chosen = signal.Signals["SIG" + name]


def prepare():
    for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(each, signal.SIG_IGN if (whom, each) == ("ignored", chosen) else signal.SIG_DFL)


with tempfile.TemporaryDirectory() as scratch:
    environment = {**os.environ, "TMPDIR": scratch}
    run = subprocess.Popen(command, env=environment, start_new_session=True, preexec_fn=prepare)
    with open(pipe, "w") as writer:
        target = run.pid
        if whom == "worker":
            target = int(Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text())
        os.kill(target, chosen)
        if whom == "ignored":
            writer.close()
        status = run.wait()
        try:
            os.killpg(run.pid, signal.SIGKILL)
            left = ["a process"]
        except ProcessLookupError:
            left = []
    print(f"status {status}; left: {left + os.listdir(scratch)}")
