"""For each line of input, fork a process that opens the home folder, acts and dies at a moment.

Forking spares each of the many kills the imports. The reply is the process's exit status.
"""

import json
import os
import sys
import traceback

from moments import die_at

import codeloupe.planning.planner
import codeloupe.planning.recovery  # noqa: F401
from codeloupe import Workbench

ACTIONS = {
    "start": lambda bench: None,
    "apply": lambda bench, plan_id: bench._app.planner.apply(plan_id),
    "remove": lambda bench, name: bench.remove(name),
}

for line in sys.stdin:
    home, moment, action, *arguments = json.loads(line)
    if not (child := os.fork()):
        try:
            die_at(moment, 0, lambda path: "/locks" not in path and "__pycache__" not in path)
            with Workbench(home) as bench:
                ACTIONS[action](bench, *arguments)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
