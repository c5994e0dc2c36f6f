"""What a wrong tree is told. Model-written and model-labelled."""

import pytest

from grader.kinds.tree.form import TreeSpec
from grader.markup import to_text

KEY = "(S (NP (D the) (N dog)) (VP (V sees) (NP (N cats))))"


@pytest.mark.parametrize(
    ("answer", "says", "crosses"),
    [
        ("(S the dog sees cats)", "7 constituents are missing.", 0),
        ("(S (NP the dog) (VP sees (NP (N cats))))", "3 constituents are missing.", 0),
        (KEY.replace("(N cats)", "cats"), "A constituent is missing.", 0),
        (KEY.replace("(VP", "(PP"), "“sees cats” is no PP here.", 1),
        ("(S (PP the dog) (VP (V sees) (NP (N cats))))", "“the dog” is no PP here. 3 constituents are missing.", 1),
        (KEY.replace("(V sees)", "(V (V sees))"), "“sees” has the label V too often.", 0),
        (KEY.replace("(NP (N cats))", "(N (NP cats))"), "Two labels over the same words are the wrong way up.", 0),
        (
            "(S (NP (A the) (A dog)) (VP (A sees) (NP (A cats))))",
            "“the” is no A here. “dog” is no A here. “sees” is no A here. In all, 4 constituents are wrong.",
            4,
        ),
    ],
)
def test_what_is_said_is_true_and_names_nothing_of_the_key(answer, says, crosses):
    form = TreeSpec().form()
    judgement = form.judge(form.read(answer).value, form.key_from(KEY))
    assert (to_text(judgement.message), judgement.marked.count("✗")) == (says, crosses)
