#!/usr/bin/env bash
root="$(cd "$(dirname "$0")" && pwd)"
[ -d "$root/source" ] || root="$(dirname "$root")"
mkdir -p "$root/results"
# This stands if the grader cannot even start. Gradescope takes no result without a score.
echo '{"score": 0, "output": "The autograder could not run. This is not your fault: tell your instructor. The score is 0 only until then."}' >"$root/results/results.json"
# -I keeps Python from importing anything from the submission.
exec "$root/source/.venv/bin/python" -I -m grader.integrations.autograder "$root"
