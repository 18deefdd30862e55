"""Counting a process's writes, and killing it at one of them."""

import os
import signal
import sqlite3
import sys
import threading


def die_at(fatal, delay, is_watched):
    """Return the list to which each moment is added. The process is killed at number `fatal`.

    A moment is a file operation on a watched path, or an SQL statement. The delay lets the kill
    land inside native code.
    """
    moments = []

    def reach(moment):
        moments.append(" ".join(moment.split())[:200])
        if len(moments) == fatal:
            timer = threading.Timer(delay, os.kill, (os.getpid(), signal.SIGKILL))
            timer.start()
            if not delay:
                timer.join()

    def on_file_operation(event, arguments):
        is_operation = event.startswith(("open", "os.mk", "os.r", "os.chmod", "shutil."))
        is_read = event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if is_operation and not is_read and is_watched(str(arguments[0])):
            reach(f"{event} {arguments[0]}")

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
    return moments
