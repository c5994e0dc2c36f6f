from random import Random

from support import marked, variant

from grader.classes.hand_marking.similarity import chain
from grader.classes.issuing.keys import keys_of
from grader.classes.results.copying import find_copying, unexplained

PARTS = [f"{exercise}.{part}" for exercise in "abcde" for part in "wxyz"]


def made_up_class(rng, size=300):
    """Keys and wrong answers drawn alike, from 25 values a part."""
    keys = {str(n): {part: str(rng.randrange(25)) for part in PARTS} for n in range(size)}
    wrong = {
        n: {p: value for p in PARTS if rng.random() < 0.3 and (value := str(rng.randrange(25))) != keys[n][p]}
        for n in keys
    }
    return keys, wrong


def test_an_honest_class_has_no_match():
    assert [find_copying(wrong, keys) for keys, wrong in (made_up_class(Random(seed)) for seed in range(5))] == [[]] * 5


def test_copying_three_exercises_is_found_with_its_source():
    keys, wrong = made_up_class(Random(0))
    wrong["5"] = {part: keys["9"][part] for part in PARTS[:12] if keys["9"][part] != keys["5"][part]}
    (match,) = find_copying(wrong, keys)
    assert (match.student, match.source, match.parts) == ("5", "9", list(wrong["5"]))


def test_similar_answers_come_next_to_each_other():
    texts = [
        "the prior decides",
        "zebras run fast",
        "The prior decides it.",
        "no idea",
        "zebras run very fast",
        "prior decides",
    ]
    order = chain(texts)
    assert sorted(order) == list(range(6))
    assert set(order[:3]) == {0, 2, 5}
    assert abs(order.index(1) - order.index(4)) == 1


def test_an_answer_in_another_variants_words_is_evidence():
    source = keys_of(variant("generation", "2"))["generation.sampled"]
    part = marked("generation", "1", sampled=source.shown)["sampled"]
    assert (part.status, unexplained([part])) == ("unreadable", {"generation.sampled": source.fingerprint})
