#!/usr/bin/env bash
root="$(cd "$(dirname "$0")" && pwd)"
[ -d "$root/source" ] || root="$(dirname "$root")"
mkdir -p "$root/results"
# This stands if the grader cannot even start. It has no score, because a failure of ours is not a zero.
echo '{"output": "The autograder could not run. This is not your fault: please tell your instructor."}' >"$root/results/results.json"
# -I keeps Python from importing anything from the submission.
exec "$root/source/.venv/bin/python" -I -m grader.formats.autograder "$root"
