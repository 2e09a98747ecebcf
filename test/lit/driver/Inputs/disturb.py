"""usage: disturb.py catscan|worker|ignored SIGNAL PIPE COMMAND...

Runs the command until one of its processes opens the named pipe. Then it sends the signal to
catscan, to its one worker, or to a catscan that was started with that signal ignored. It prints the
status, and whatever is left of processes and temporary files. A catscan that is suspended goes on
after four seconds, and the pipe is then closed.
"""

import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

whom, name, pipe, *command = sys.argv[1:]
chosen = signal.Signals["SIG" + name]


def prepare():
    for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(each, signal.SIG_IGN if (whom, each) == ("ignored", chosen) else signal.SIG_DFL)


def reached(run):
    while run.poll() is None:
        try:
            return os.fdopen(os.open(pipe, os.O_WRONLY | os.O_NONBLOCK), "w")
        except OSError:
            time.sleep(0.02)
    sys.exit(f"status {run.returncode}, before the pipe was opened")


with tempfile.TemporaryDirectory() as scratch:
    environment = {**os.environ, "TMPDIR": scratch}
    run = subprocess.Popen(command, env=environment, start_new_session=True, preexec_fn=prepare)
    with reached(run) as writer:
        target = run.pid
        if whom == "worker":
            target = int(Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text())
        os.kill(target, chosen)
        if chosen == signal.SIGSTOP and whom == "catscan":
            time.sleep(4)
            os.kill(target, signal.SIGCONT)
            time.sleep(0.3)
            writer.close()
        if whom == "ignored":
            writer.close()
        status = run.wait()
        try:
            os.killpg(run.pid, signal.SIGKILL)
            left = ["a process"]
        except ProcessLookupError:
            left = []
    print(f"status {status}; left: {left + os.listdir(scratch)}")
