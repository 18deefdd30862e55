"""Update a source, and die at one moment: `python victim.py HOME FOLDER MOMENT DELAY`.

A moment is the number of a file operation or SQL statement in the home folder. The delay lets
the kill land inside native code. With 0 for the moment, the moments are printed instead.
"""

import os
import signal
import sqlite3
import sys
import threading

from codeloupe import Workbench

home, folder, fatal, delay = sys.argv[1], sys.argv[2], int(sys.argv[3]), float(sys.argv[4])
moments = []


def reach(moment):
    moments.append(" ".join(moment.replace(home, "").split())[:120])
    if len(moments) == fatal:
        timer = threading.Timer(delay, os.kill, (os.getpid(), signal.SIGKILL))
        timer.start()
        if not delay:
            timer.join()


def on_file_operation(event, arguments):
    path = str(arguments[0]) if arguments else ""
    is_build = path.startswith(f"{home}/sources") and not path.endswith(".lease")
    is_read = event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if is_build and not is_read and event.startswith(("open", "os.mk", "os.r", "shutil.")):
        reach(f"{event} {path}")


def connect(*arguments, real=sqlite3.connect, **options):
    """Only the first of a run of like statements counts, or most moments would be inserts."""

    def on_statement(statement):
        is_write = not statement.lstrip().startswith(("SELECT", "PRAGMA", "CREATE", "BEGIN"))
        if is_write and statement[:20] not in [moment[:20] for moment in moments[-5:]]:
            reach(statement)

    connection = real(*arguments, **options)
    connection.set_trace_callback(on_statement)
    return connection


sqlite3.connect = connect
sys.addaudithook(on_file_operation)
with Workbench(home) as bench:
    bench.ingest(folder)
print("\n".join(moments))
