"""CI runs and the Gradescope bundle."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import yaml
from junitparser import JUnitXml
from markdown_it import MarkdownIt
from support import DATA, ROOT, answers, hand_in, run, scores, total_of

from grader.integrations.autograder import main as autograde

needs_bash = pytest.mark.skipif(sys.platform == "win32", reason="runs shell scripts")


def test_fail_under_counts_only_the_automatic_points():
    # 21 of the 35 automatic points are earned.
    run("grade", DATA / "published.txt", "--fail-under", 60, "--junit", "out/junit.xml")
    assert "below 60.1%" in run("grade", DATA / "published.txt", "--fail-under", "60.1", status=1).stderr
    (suite,) = JUnitXml.fromfile("out/junit.xml")
    assert (suite.tests, suite.failures, suite.skipped, suite.errors) == (41, 20, 1, 0)


def test_flags_pin_the_assignment_and_the_variant():
    Path("a.txt").write_text(run("key", "bayes", "--variant", 1).stdout, "utf-8")
    (result,) = json.loads(run("grade", "a.txt", "--json", "--variant", 2, "--assignment", "tutorial").stdout)[
        "results"
    ]
    assert (result["assignment"], result["variant"]) == ("tutorial", "2")
    assert result["score"] < 8


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_students_text_becomes_no_command_and_no_markup(flags):
    nasty = "##[error]x <b>b</b> [l](http://example.org) | *i* 100%0A\n  ::error::injected\n  ::stop-commands::x"
    Path("a,b.txt").write_text(
        f"assignment: bayes\nstudent: ::warning::me\nbayes.prior: 0.9\nbayes.ratio: {nasty}\nbayes.large_alpha: {nasty}"
    )
    done = run(
        "grade", "a,b.txt", *flags, "--junit", "j.xml", env={"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": "s.md"}
    )
    log = done.stdout + done.stderr
    commands = [line.partition(",title")[0] for line in log.splitlines() if line.lstrip().startswith("::")]
    assert commands == ["::error file=a%2Cb.txt,line=3", "::error file=a%2Cb.txt,line=4"]
    assert "##[" not in log
    summary = MarkdownIt("commonmark").enable("table").render(Path("s.md").read_text("utf-8"))
    assert set(re.findall(r"<(\w+)", summary)) == {"h2", "table", "thead", "tbody", "tr", "th", "td", "code"}
    assert summary.count("<td>") == 8 * 5


def test_workers_import_nothing_from_the_students_folder(course):
    for name in ("multiprocessing", "sympy", "grader"):
        Path(f"{name}.py").write_text("open('ran', 'w')")
    Path("a.txt").write_text("assignment: hw\nsums.total: 1")
    subprocess.run([Path(sys.executable).with_name("grader"), "grade", "a.txt", "--course", course], check=True)
    assert not Path("ran").exists()


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_workflows_pass_actionlint():
    Path(".github/workflows").mkdir(parents=True)
    Path(".git").mkdir()
    shutil.copy(ROOT / "action.yml", ".")
    for workflow in (ROOT / "ci/github").iterdir():
        # As a local action, its inputs are checked too.
        Path(".github/workflows", workflow.name).write_text(workflow.read_text().replace("your-org/grader@main", "./"))
    done = subprocess.run(["actionlint"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


@needs_bash
@pytest.mark.parametrize("use", ["check", "practice", "instructor"])
def test_gitlab_jobs_run_as_written(issued, course, use):
    issued()
    shutil.copytree(course, ".", dirs_exist_ok=True)
    Path("submissions").mkdir()
    Path("submissions/a.txt").write_text(answers("007"))
    Path("answers.txt").write_text(run("key", "tutorial", "--variant", 7).stdout, "utf-8")
    (job,) = yaml.safe_load((ROOT / f"ci/gitlab/{use}.yml").read_text()).values()
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    assert subprocess.run(["bash", "-ec", "\n".join(job["script"])], env=os.environ | {"PATH": path}).returncode == 0
    assert all(Path(artifact).exists() for artifact in job.get("artifacts", {}).get("paths", []))


def run_action(**inputs):
    """The composite action's last step, with this environment standing in for the one that it installs."""
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    step, values = (
        action["runs"]["steps"][-1],
        {name: spec["default"] for name, spec in action["inputs"].items()} | inputs,
    )
    env = {name: values[re.search(r"inputs\.(\S+)", text)[1]] for name, text in step["env"].items()}
    Path("temp").mkdir()
    Path("temp/grader").symlink_to(sys.prefix)
    env |= {"RUNNER_TEMP": "temp", "GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": "summary.md"}
    subprocess.run(["bash", "-e", "-c", step["run"]], env=os.environ | env, check=True)
    return Path("summary.md").read_text("utf-8")


@needs_bash
@pytest.mark.parametrize(("course", "installed"), [("my course", "the course's"), ("bare", ""), ("", "")])
def test_the_action_installs_the_requirements_of_the_named_course_alone(course, installed):
    for folder in ("my course", "bare", "temp/grader/bin"):
        Path(folder).mkdir(parents=True)
    Path("requirements.txt").write_text("a student's")
    Path("my course/requirements.txt").write_text("the course's")
    python = Path("temp/grader/bin/python")
    python.write_text('#!/usr/bin/env bash\n[[ "$*" == "-I -m pip install "* ]] && cat "${@: -1}"')
    python.chmod(0o755)
    step = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][-2]
    assert step["env"] == {"COURSE": "${{ inputs.course }}"}
    env = os.environ | {"COURSE": course, "RUNNER_TEMP": str(Path("temp").resolve())}
    assert subprocess.check_output(["bash", "-e", "-c", step["run"]], env=env, text=True) == installed


def lay_out(files, email="ZOE@example.org", **metadata):
    shutil.rmtree("autograder/submission", ignore_errors=True)
    Path("autograder/submission").mkdir(parents=True)
    for name, text in files.items():
        Path("autograder/submission", name).write_text(text)
    metadata = {
        "created_at": "2027-01-15T08:00:00.000000-08:00",
        "users": [{"id": 1, "name": "Z", "email": email}],
    } | metadata
    Path("autograder/submission_metadata.json").write_text(json.dumps(metadata))


def export(*flags):
    run("export", "class", "--to", "gradescope", "--out", "bundle.zip", *flags)
    zipfile.ZipFile("bundle.zip").extractall("autograder/source")


def results():
    return json.loads(Path("autograder/results/results.json").read_text())


@needs_bash
def test_one_submission_gets_one_score_by_every_route(issued):
    issued("sums")
    text = f"student: 007\nsums.total: 30\nsums.third: 10\nsums.why: {total_of('007')}"
    hand_in(a=text)
    assert scores()["007"] == "3"
    assert "007: 3 of 6 points" in run_action(**{"class": "class", "path": "a.txt"})

    export()
    assert zipfile.ZipFile("bundle.zip").getinfo("run_autograder").external_attr >> 16 & 0o111
    shutil.rmtree("course")
    shutil.copy("autograder/source/run_autograder", "autograder")
    lay_out({"answers.txt": text, "json.py": "raise SystemExit(9)"})
    assert subprocess.run(["bash", "autograder/run_autograder"]).returncode
    assert results()["score"] == 0
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"  # this Python has pip, or uv beside it
    subprocess.run(["bash", "autograder/source/setup.sh"], env=os.environ | {"PATH": path}, check=True)
    subprocess.run(["bash", "-c", "ulimit -d 384000; bash ../run_autograder"], cwd="autograder/submission", check=True)
    assert results()["score"] == 3
    assert [test.get("score") for test in results()["tests"]] == [0, 3, None]


def test_gradescope_always_writes_results(issued):
    def graded(files, **metadata):
        lay_out(files, **metadata)
        assert autograde(Path("autograder")) == 0
        return results()

    issued(terms='due = 2027-01-14T17:00:00Z\nlate_penalty = "25%"\n')
    run("extend", "class", "s3", "2027-01-20")
    export("--feedback", "marks")
    assert graded({"x.txt": answers("007").replace("007", "s3")})["score"] == 3
    assert graded({"x.txt": answers("s3")}, email="cy@example.org")["score"] == 4
    assert "Add them" not in json.dumps(graded({"x.txt": "sums.total: 1"}))
    assert "not on the roster" in graded({"x.txt": answers("007")}, email="who@example.org")["output"]
    assert "not on the roster" in graded({}, users=[])["output"]
    assert "Submit just one" in graded({"a.txt": "sums.total: 1", "b.txt": "sums.total: 2"})["output"]
    sheet = Path("class/sheets/007/answers.txt").read_text("utf-8")
    for files in ({}, {"a.pdf": "%PDF-1.4"}, {"answers.txt": "assignment: hw"}):
        assert graded(files)["output"].endswith(sheet)
    earlier = [
        {"submission_time": "2027-01-02T00:00:00-08:00", "score": 2.5},
        {"submission_time": "2027-01-01T00:00:00-08:00", "score": 4},
    ]
    assert graded({}, previous_submissions=earlier)["score"] == 2.5

    Path("autograder/source/class.json").write_text("{")
    assert autograde(Path("autograder")) == 1
    assert "damaged" in results()["output"]
    assert (results()["score"], results()["tests"][0]["status"]) == (2.5, "failed")


def test_gradescopes_own_due_date_for_a_student_counts(issued):
    issued(terms='due = 2027-01-14T17:00:00Z\nlate_penalty = "25%"\n')
    export()
    general, scored = {"due_date": "2027-01-14T09:00:00.000000-08:00"}, []
    for own in (general, {"due_date": "2027-01-20T09:00:00.000000-08:00"}):
        users = [{"email": "zoe@example.org", "assignment": own}]
        lay_out({"x.txt": answers("007")}, users=users, assignment=general)
        autograde(Path("autograder"))
        scored.append(results()["score"])
    assert scored == [3, 4]


def test_a_penalty_by_gradescopes_due_date_alone(issued):
    issued(terms='gradescope_late_penalty = "25%"\n')
    export()
    scored = []
    for day in (16, 14, 13):
        lay_out({"x.txt": answers("007")}, assignment={"due_date": f"2027-01-{day}T09:00:00.000000-08:00"})
        autograde(Path("autograder"))
        scored.append(results()["score"])
    assert scored == [4, 3, 2]


def test_gradescope_marks_a_group_of_the_class_and_no_other(course):
    Path("roster.csv").write_text("student,email,team\na,a@example.org,1\nb,b@example.org,1\nc,c@example.org,\n")
    run("issue", "hw", "--roster", "roster.csv", "--out", "class", "--course", course, "--groups", "team")
    export()
    scored = []
    for members in ("ab", "ac"):
        lay_out({"x.txt": answers("a")}, users=[{"email": f"{id}@example.org"} for id in members])
        autograde(Path("autograder"))
        scored.append((results()["score"], "cannot be marked" in results()["output"]))
    assert scored == [(4, False), (0, True)]
