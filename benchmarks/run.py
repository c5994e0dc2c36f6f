"""The grader beside its peers, in one run: python benchmarks/run.py [SECTION...]

Sections: compare, accuracy, file, class, wrong, scale, variety, copying, causes, working, blind, queue, term,
decisions, site, baseline. The default is the first four.
It needs the `bench` extra.
"""

import os
import platform
import sys
import tempfile
from pathlib import Path

import answers
import baseline
import classes
import copying
import site_load
import tutoring

SECTIONS = {
    "compare": answers.speed,
    "accuracy": answers.accuracy,
    "file": classes.one_file,
    "class": classes.whole_class,
    "wrong": classes.all_wrong,
    "scale": classes.scale,
    "variety": copying.variety,
    "copying": copying.detection,
    "causes": tutoring.false_causes,
    "working": tutoring.causes_with_working,
    "blind": tutoring.fixed_sheets,
    "queue": classes.queue,
    "decisions": classes.decisions,
    "term": classes.term,
    "site": site_load.every_row,
    "baseline": baseline.side_by_side,
}

if __name__ == "__main__":
    chosen = sys.argv[1:] or list(SECTIONS)[:4]
    if unknown := set(chosen) - SECTIONS.keys():
        sys.exit(f"Not a section: {', '.join(unknown)}\n\n{__doc__}")
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    start = Path.cwd()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in chosen:
            print(f"\n{name}", flush=True)
            SECTIONS[name]()
        os.chdir(start)
