"""Update a source, and die at one moment: `python victim.py HOME FOLDER MOMENT DELAY`.

With 0 for the moment, the moments are printed instead.
"""

import sys

from moments import die_at

from codeloupe import Workbench

home, folder, fatal, delay = sys.argv[1], sys.argv[2], int(sys.argv[3]), float(sys.argv[4])
moments = die_at(
    fatal, delay, lambda path: path.startswith(f"{home}/sources") and not path.endswith(".lease")
)
with Workbench(home) as bench:
    bench.ingest(folder)
print("\n".join(moments))
