import subprocess
import sys
from pathlib import Path

COURSE = Path(__file__).parent


def test_course_verifies():
    command = [sys.executable, "-m", "grader", "verify", "--course", str(COURSE)]
    run = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stdout + run.stderr
