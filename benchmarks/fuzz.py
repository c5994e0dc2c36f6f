"""Coverage-guided fuzzing of the answer readers and the answer-file reader.

python benchmarks/fuzz.py -max_total_time=1200 -timeout=5 -rss_limit_mb=1024 CORPUS_FOLDER
"""

import json
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["grader"]):
    import grader
    from grader.answer_files.submission import from_answers, read_submission
    from grader.courses.course import Course
    from grader.courses.variant import draw
    from grader.errors import BadFile
    from grader.marking.mark import mark
    from grader.part_id import PartId

    # The package imports on first use, and only what is imported here is instrumented.
    VARIANT, ALGORITHMS = (draw(Course(None).assignment(name)) for name in ("tutorial", "algorithms"))
    MATHEMATICS = draw(Course(Path(__file__).parent / "fuzzed").assignment("mathematics"))
    mark(VARIANT, from_answers({"spans.f1": grader.compare("1", "1").read_as}))

PARTS = ["spans.precision", "spans.lopsided", "generation.next_word", "generation.sentences", "smoothing.interp_seen"]
PARTS += ["smoothing.weights", "bayes.winner", "mle.proof"]
LATER = {"spans.f1": "0.4", "spans.lopsided_f1": "0.4", "smoothing.best_weight": "0.4", "generation.p_novel": "0.4"}
STRUCTURES = ["hmm.viterbi", "hmm.path", "edit_distance.table", "edit_distance.alignment", "cky.chart", "cky.tree"]
STRUCTURES += ["retrieval.idf", "retrieval.ranking", "logistic.gradient", "confidence.interval", "confidence.meaning"]
STRUCTURES += ["likelihood.sample", "likelihood.general"]
LATER |= {"hmm.total": "0.004", "edit_distance.distance": "3", "cky.probability": "0.004", "retrieval.cosine": "0.4"}
FORMULAS = list(MATHEMATICS.assignment.points)
FILES = ["a.txt", "a.json", "a.yaml"]


def variant_for(choice: int):
    return VARIANT if choice < 16 else ALGORITHMS if choice < 16 + len(STRUCTURES) else MATHEMATICS


def one_input(data: bytes) -> None:
    """The first byte picks the reader. Only a refusal may come of bad input: no other exception, and no `error`."""
    choice, text = data[0] % (16 + len(STRUCTURES) + len(FORMULAS)) if data else 0, data[1:].decode(errors="replace")
    if choice < 5:
        grader.compare(text, ["3/4", "x/7+y", "{(0,1)}", "sqrt(x)/3", "{1, 2}"][choice])
        return
    try:
        if not 13 <= choice < 16:
            part = PARTS[choice - 5] if choice < 13 else [*STRUCTURES, *FORMULAS][choice - 16]
            submission = from_answers({part: text} | {k: v for k, v in LATER.items() if k[:3] == part[:3]})
        else:
            submission = read_submission(data[1:], FILES[choice - 13])
        result = mark(variant_for(choice), submission)
    except BadFile:
        return
    assert all(part.status != "error" for part in result.parts), result.notes


if __name__ == "__main__":
    corpus, samples = Path(sys.argv[-1]), Path(__file__).parent.parent / "tests/data"
    corpus.mkdir(exist_ok=True)
    typed = [json.loads(line)["answer"][:200] for line in (samples / "spellings.jsonl").read_text("utf-8").splitlines()]
    typed += [(samples / "published.txt").read_text("utf-8"), '{"spans.f1": [0.6, {"a": null}]}', "is = 1/2, and: 1/4"]
    students = map(json.loads, (samples / "students.jsonl").read_text("utf-8").splitlines())
    typed += [case["answers"][case["part"]] for case in students][::4]
    for at, text in enumerate(typed):
        for choice in range(16):
            (corpus / f"seed-{at}-{choice}").write_bytes(bytes([choice]) + text.encode())
    fresh = list(map(json.loads, (samples / "structures.jsonl").read_text("utf-8").splitlines()))
    for choice, part in enumerate(map(PartId, [*STRUCTURES, *FORMULAS]), 16):
        question = variant_for(choice).questions[part.exercise]
        key = question.form(part.name).as_key(question.key(part.name).value)
        for at, text in enumerate([key, *(case["answer"] for case in fresh if case["part"] == part)]):
            (corpus / f"seed-{part}-{at}").write_bytes(bytes([choice]) + text.encode())
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
