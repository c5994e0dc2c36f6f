import pickle

import pytest
from support import rendered, run_apart, variant

from grader.answer_files.submission import from_answers
from grader.marking.mark import mark
from grader.rendering.report import report_of

HINTS = {"prior": "The prior is about reviews", "likelihood": "Pool the words", "winner": "Could the third genre"}
HINTS |= {"smoothed": "What does that add to the total", "ratio": "What is left of each genre"}
RESULT = {"bayes.prior": "2/5", "bayes.likelihood": "(1", "bayes.smoothed": "0.439", "bayes.ratio": "77"}


@pytest.mark.parametrize("format", ["html", "markdown", "text", "json"])
@pytest.mark.parametrize("level", ["marks", "hints", "solutions"])
def test_every_format_shows_the_same_hints(format, level):
    page = " ".join(rendered(mark(variant("bayes"), from_answers(RESULT)), format, level).split())
    shown = {part for part, hint in HINTS.items() if hint in page}
    assert shown == (set() if level == "marks" else {"smoothed", "ratio", "winner"})


@pytest.mark.parametrize("level", ["marks", "hints", "solutions"])
def test_the_record_holds_only_what_its_level_allows(level):
    held = pickle.dumps(report_of(mark(variant("bayes"), from_answers(RESULT)), level))
    for text in (b"0.301", b"47/156", b"likelihoods become uniform", b"<svg"):
        assert (text in held) == (level == "solutions")
    assert (b"unscaled" in held) == (level != "marks")


def test_a_cut_off_cache_is_made_again(tmp_path):
    cache = {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    key = run_apart("key", "mle", env=cache).stdout
    files = list(tmp_path.glob("cache/*/*"))
    for file in files:
        file.write_bytes(file.read_bytes()[:30])
    assert files
    assert run_apart("key", "mle", env=cache).stdout == key
