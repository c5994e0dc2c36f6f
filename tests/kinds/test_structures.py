"""Grids, sequences, trees, intervals, selections and derivations, with fixed keys. Model-written and model-labelled."""

from fractions import Fraction

import msgspec
import pytest

from grader.errors import Undecided, Unreadable
from grader.kinds import KINDS
from grader.kinds.base import Setting
from grader.markup import to_text

TREE = "(S (NP (D the) (N dog)) (VP (V sees) (NP (D a) (N cat))))"
GIBBS = "sum_i p_i ln(q_i/p_i)\n<= sum_i p_i (q_i/p_i - 1)\n= 1 - 1\n= 0"
PARTS = {
    "matrix": ("grid", {}, "1 2 3\n4 -5 0.5"),
    "square": ("grid", {}, [[1, 2], [3, 4]]),
    "vector": ("grid", {}, [1, Fraction(1, 4), 3]),
    "sum_tree": ("tree", {}, "(+ (* a b) c)"),
    "quarter": ("derivation", {"variables": ["p"]}, "p(1-p) e^0 = p - p^2 = 1/4 - (p - 1/2)^2 <= 1/4"),
    "penn": ("sequence", {}, "His/PRP$ dog/NN ,/, he/PRP said/VBD ./."),
    "owner": ("sequence", {}, "PRP$ NN"),
    "follow": ("grid", {}, [[{"a", "$"}, {"A", ")"}]]),
    "noisy": ("grid", {}, [[1.0, 6.1e-17], [0.0, 1.0]]),
    "roots": ("derivation", {"variables": ["x"]}, "sqrt(x^2 + 2x + 1) = sqrt((x+1)^2) = abs(x+1)"),
    "named": ("grid", {}, {"w1": 4, "w2": 1, "b": 7}),
    "arrows": ("grid", {}, [["up", "none"], ["-", "left"]]),
    "rooted": ("tree", {}, ("ROOT", ("S", "a", "b"))),
    "scored": ("sequence", {"ranking": True}, [("x", 0.2), ("y", 0.9)]),
    "growth": ("select", {"options": ["O(n)", "o(n)", "O(1)"]}, ["o(n)"]),
    "trellis": ("grid", {}, "| | fish | sleep |\n| N | 0.3 | 0.012 |\n| V | 0.1 | 0.09 |"),
    "bordered": (
        "grid",
        {"rows": ["ε", "a"], "columns": ["ε", "b", "c"], "given": [[0, 0], [0, 1], [0, 2], [1, 0]]},
        "0 1 2\n1 1 2",
    ),
    "chart": ("grid", {"options": ["S", "NP", "VP", "V"]}, [[{"NP"}, {"S"}], [None, {"V", "VP"}]]),
    "tags": ("sequence", {"options": ["DET", "NOUN", "VERB"]}, "the/DET dog/NOUN barks/VERB"),
    "states": ("sequence", {}, "hot cold hot"),
    "edits": ("sequence", {"options": {"C": "copy", "S": "substitute", "D": "delete"}}, "C S D"),
    "ranking": ("sequence", {}, "d4 > d1 > d3 > d2"),
    "tied": ("sequence", {}, "a > b = c > d"),
    "tree": ("tree", {}, TREE),
    "interval": ("interval", {}, "[0.42, 0.58]"),
    "half_open": ("interval", {"strict": True, "tolerance": "exact"}, "[2, inf)"),
    "select": ("select", {"options": ["mean", "median", "mode", "range"]}, "median, mode"),
    "lettered": ("select", {"options": {"a": "One.", "b": "Two.", "c": "Three."}}, "a, c"),
    "square_it": ("derivation", {"variables": ["x"]}, "(x+1)^2 = (x+1)(x+1) = x^2 + x + x + 1 = x^2 + 2x + 1"),
    "gibbs": (
        "derivation",
        {
            "variables": {"p_i": [0, 1], "q_i": [0, 1]},
            "constraints": ["sum_i p_i = 1", "sum_i q_i = 1"],
            "milestones": [2],
        },
        GIBBS,
    ),
    "product": (
        "derivation",
        {"variables": {"x_i": [1, 9]}},
        "ln prod_{i=1}^n x_i^2 = sum_i ln(x_i^2) = 2 sum_i ln(x_i)",
    ),
}


def posed(part):
    kind, keys, value = PARTS[part]
    form = msgspec.convert(keys, KINDS[kind]).form().in_variant(Setting(value, (), (), lambda text, place: text))
    return form, form.key_from(value)


def judged(part, text):
    form, key = posed(part)
    reading = form.read(text)
    judgement = form.judge(reading.value, key)
    reading.check(judgement.credit == 1, lambda other: form.accepts(other, key))
    return judgement


RIGHT = {
    "sum_tree": ["(+ (× a b) c)"],
    "quarter": [
        "p(1-p) exp(0) = p - p^2 = 0.25 - (p - 0.5)^2 <= 0.25",
        "LHS = p - p^2 = 1/4 - (p - 1/2)^2 <= 1/4",
        "= p - p^2\n= 1/4 - (p - 1/2)^2\n<= 1/4",
    ],
    "penn": [
        "PRP$ NN , PRP VBD .",
        "His/PRP$ dog/NN ,/, he/PRP said/VBD ./.",
        "['PRP$', 'NN', ',', 'PRP', 'VBD', '.']",
    ],
    "owner": ["PRP$, NN"],
    "follow": ["$, a | ), A"],
    "noisy": ["1 0; 0 1"],
    "roots": ["sqrt(x^2 + 2x + 1) = sqrt((1 + x)^2) = |x + 1|"],
    "square": [r"\frac12\begin{pmatrix}2&4\\6&8\end{pmatrix}", "1/2 * [[2, 4], [6, 8]]", "-[[-1, -2], [-3, -4]]"],
    "named": [
        "b = 7, w1 = 4, w2 = 1",
        "{'b': 7, 'w1': 4, 'w2': 1}",
        "dL/db = 7\ndL/dw_2 = 3 - 2 = 1\ndL/dw_1 = 4",
        "b 7\nw1 4\nw2 1",
    ],
    "arrows": ["up none\n- left"],
    "rooted": ["(ROOT (S a b))", "(S a b)"],
    "scored": ["y > x", "{'y': 0.9, 'x': 0.2}"],
    "growth": ["o(n)"],
    "matrix": [
        "1, 2, 3\n4, -5, 1/2",
        "1 2 3; 4 -5 0,5",
        "[1 2 3; 4 -5 .5]",
        "A = [[1, 2, 3], [4, -5, 0.5]]",
        "array([[ 1. ,  2. ,  3. ],\n       [ 4. , -5. ,  0.5]])",
        "[[ 1.   2.   3. ]\n [ 4.  -5.   0.5]]",
        "Matrix([[1, 2, 3], [4, -5, 1/2]])",
        r"$\begin{pmatrix} 1 & 2 & 3 \\ 4 & -5 & \frac{1}{2} \end{pmatrix}$",
        "\\[\\left(\\begin{array}{ccc}\n1 & 2 & 3 \\\\\n4 & -5 & 0.5\n\\end{array}\\right)\\]",
        "| 1 | 2 | 3 |\n|---|---|---|\n| 4 | −5 | 0.5 |",
        "1\t2\t3\n4\t-5\t0,5",
        "1;2;3\n4;-5;0,5",
        "   0  1    2\n0  1  2  3.0\n1  4 -5  0.5",
        "I get this matrix:\n1 2 3\n4 -5 0.5\nThat is my answer.",
        "(1 2 3)\n(4 -5 0.5)",
        "> solve(A)\n     [,1] [,2] [,3]\n[1,]    1    2  3.0\n[2,]    4   -5  0.5",
        "det = 1*4 - 2*3 = -2, so the inverse is\n[1 2 3; 4 -5 1/2]",
    ],
    "vector": [
        "1, 0.25, 3",
        "(1, 1/4, 3)",
        "[1 0.25 3]",
        "1\n0.25\n3",
        "[1] 1.00 0.25 3.00",
        "(1, 0.25, 3)^T",
        "[[1], [0.25], [3]]",
    ],
    "trellis": [
        "0.3 0.012\n0.1 0.09",
        "N: 0.3, 0.012\nV: 0.1, 0.09",
        "V 0.1 0.09\nN 0.3 0.012",
        "sleep fish\nN 0.012 0.3\nV 0.09 0.1",
        "tag,fish,sleep\nN,0.3,0.012\nV,0.1,0.09",
        "0.6*0.5 = 0.3 | 0.012\n0.1 | 9e-2",
    ],
    "bordered": ["1 2", "a 1 2", "0 1 2\n1 1 2", "# b c\n# 0 1 2\na 1 1 2"],
    "chart": [
        "NP | S\n- | V, VP",
        "NP S\nVP,V",
        "{NP} {S}\n{V, VP}",
        "np\ts\n\tv, vp",
        "[[{'NP'}, {'S'}], [None, {'V', 'VP'}]]",
    ],
    "tags": [
        "DET NOUN VERB",
        "The - DET\ndog - NOUN\nbarks - VERB",
        "det, noun, verb",
        "The/DET dog/NOUN barks/VERB",
        "the_DET dog_NOUN barks_VERB",
        "[('the', 'DET'), ('dog', 'NOUN'), ('barks', 'VERB')]",
        "['DET', 'NOUN', 'VERB']",
        "the: DET\ndog: NOUN\nbarks: VERB",
        "| the | dog | barks |\n|--|--|--|\n| DET | NOUN | VERB |",
        "The tags are: DET -> NOUN -> VERB",
    ],
    "states": ["Hot, cold, hot", "('hot', 'cold', 'hot')", "hot → cold → hot", "1. hot\n2. cold\n3. hot"],
    "edits": ["CSD", "c-s-d", "copy, substitute, delete"],
    "ranking": [
        "d4 > d1 > d3 > d2",
        "d4>d1>d3>d2",
        "D4, D1, D3, D2",
        "From most to least similar: d4, d1, d3, d2",
        "d2 < d3 < d1 < d4",
        "1. d4\n2. d1\n3. d3\n4. d2",
        "d4 (0.9) > d1 (0.5) > d3 (0.2) > d2 (0)",
        "['d4', 'd1', 'd3', 'd2']",
        "$d_4 > d_1 > d_3 > d_2$",
        "Ranking: d4, then d1, then d3 and finally d2",
    ],
    "tied": ["a > c = b > d", "a > b > c > d", "a, c, b, d", "a > {b, c} > d"],
    "tree": [
        TREE.lower(),
        f"( {TREE} )",
        f"(ROOT {TREE})",
        "[S [NP [D the] [N dog]] [VP [V sees] [NP [D a] [N cat]]]]",
        r"\Tree [.S [.NP [.D the ] [.N dog ] ] [.VP [.V sees ] [.NP [.D a ] [.N cat ] ] ] ]",
        "The tree is:\n(S\n  (NP (D the) (N dog))\n  (VP (V sees) (NP (D a) (N cat)))) (p=0.003)",
        "Tree('S', [Tree('NP', [Tree('D', ['the']), Tree('N', ['dog'])]), Tree('VP', [Tree('V', ['sees']), "
        "Tree('NP', [Tree('D', ['a']), Tree('N', ['cat'])])])])",
        "['S', ['NP', ['D', 'the'], ['N', 'dog']], ['VP', ['V', 'sees'], ['NP', ['D', 'a'], ['N', 'cat']]]]",
    ],
    "interval": [
        "(0.42, 0.58)",
        "[0.5 - sqrt(0.0064), 0.5 + sqrt(0.0064)]",
        "[0,42; 0,58]",
        "0.5 ± 0.08",
        "0.5 +/- 1.96*0.041",
        r"$0.5 \pm 0.08$",
        "0.42 < p < 0.58",
        "0.58 >= mu >= 0.42",
        "0.42 to 0.58",
        "p > 0.42 and p < 0.58",
        "42 to 58%",
        "0.42–0.58",
        "between 0.42 and 0.58",
        "The 95% CI is [0.421, 0.579].",
        "SE = 0.041\nCI = 0.5 ± 1.96*0.041 = [0.42, 0.58]",
        "lower = 0.42, upper = 0.58",
        "(np.float64(0.4196), np.float64(0.5804))",
        "ConfidenceInterval(low=0.42, high=0.58)",
    ],
    "half_open": ["x >= 2", "[2, ∞)", r"[2, \infty[", "2 ≤ x < inf"],
    "select": [
        "[ ] A [x] B [x] C [ ] D",
        "B, C",
        "c and b",
        "BC",
        "median, mode",
        "B. median\nC. mode",
        "- [ ] A\n- [x] B\n- [x] C\n- [ ] D",
        "I think B and C",
    ],
    "lettered": ["a, c", "(a) and (c)", "{A, C}"],
    "square_it": [
        "(x+1)^2\n- expand\n= (x+1)(x+1)\n= x^2 + x + x + 1   (2)\n= x^2 + 2x + 1",
        "(x+1)^2\n= (x+1)(x+1)\n= x*x + x + x + 1 (multiplying out)\n= 1 + 2x + x²",
        "x^2 + 2x + 1 = x^2 + x + x + 1 = (x+1)(x+1) = (x+1)^2",
        "LHS = (x+1)^2 = (x+1)(x+1) = x(x+1) + x + 1 = x^2 + x + x + 1 = x^2 + 2x + 1 = RHS\nQED",
        "\\begin{align*}\n(x+1)^2 &= (x+1)(x+1) \\\\\n"
        "&= x^2+x+x+1 && \\text{expand it} \\\\\n&= x^2+2x+1\n\\end{align*}",
    ],
    "gibbs": [
        GIBBS,
        "We have Σ p_i ln(q_i/p_i) ≤ Σ p_i (q_i/p_i − 1), since ln x ≤ x − 1\n= Σ q_i − Σ p_i = 0",
        r"\sum_{i=1}^{n} p_i \ln \frac{q_i}{p_i} \le \sum_{j=1}^n p_j \left(\frac{q_j}{p_j} - 1\right) = 0",
        "sum(pi*log(qi/pi)) <= sum(pi*(qi/pi - 1)) = 0",
    ],
    "product": ["ln(prod_i x_i^2) = sum_i ln(x_i^2) = 2 sum_i ln x_i"],
}


@pytest.mark.parametrize(("part", "text"), [(part, text) for part, texts in RIGHT.items() for text in texts])
def test_a_right_answer_however_it_is_written(part, text):
    assert judged(part, text).credit == 1


@pytest.mark.parametrize(
    ("part", "text", "credit", "says"),
    [
        ("matrix", "1 2 3\n4 5 0.5", "5/6", "row 2, column 2"),
        ("trellis", "0.3 | ?\n0.1 | 0.09", "3/4", "row “N”, column “sleep”"),
        ("named", "b = 4, w1 = 1, w2 = 7", "0", "not right"),
        ("select", "[x] B\n[x] C\n[ ] A [x] D", "1/2", "Not all"),
        ("owner", "PRP NN", "1/2", "position 1"),
        ("follow", "a | A, )", "1/2", "column 1"),
        ("follow", "a, $ | a, )", "1/2", "column 2"),
        ("square", r"-\begin{pmatrix}-1&2\\3&4\end{pmatrix}", "1/4", "not right"),
        ("roots", "sqrt(x^2 + 2x + 1) = abs(x+1)", "0", "jumps"),
        ("bordered", "1 3", "1/2", "column “c”"),
        ("chart", "NP | -\n- | V, VP", "2/3", "row 1, column 2"),
        ("tags", "DET VERB VERB", "2/3", "“dog”"),
        ("states", "hot cold", "2/3", "too short"),
        ("ranking", "d1 > d4 > d3 > d2", "5/6", "1 is out of order"),
        ("ranking", "d4 = d1 = d3 = d2", "0", "6 are out of order"),
        ("ranking", "d4 > d1 > d3", "1/2", "missing"),
        ("tied", "b > a > c > d", "4/5", "Of 5 pairs"),
        # Three phrases are shared, and the key has a fourth.
        ("tree", "(S (NP (D the) (N dog)) (V sees) (NP (D a) (N cat)))", "6/7", "missing"),
        ("tree", TREE.replace("(VP", "(PP"), "3/4", "“sees a cat” is no PP"),
        ("interval", "[0.42, 0.7]", "1/2", "upper end"),
        ("interval", "0.5 ± 0.04", "0", "centre is right"),
        ("half_open", "x > 2", "1/2", "lower end belongs"),
        ("select", "A, B, C, D", "0", "Not all"),
        ("select", "all", "0", "Not all"),
        ("select", "none", "0", "missing"),
        ("select", "B", "1/2", "missing"),
        ("select", "A, B, C", "1/2", "Not all"),
        ("square_it", "(x+1)^2 = x^2 + 2x + 1", "0", "jumps"),
        ("square_it", "(x+1)^2 = (x+1)(x+1)", "1/3", "does not join"),
        ("square_it", "(x+1)^2 = (x+1)(x+1) = x^2 + 1 = x^2 + 2x + 1", "1/3", "Step 2"),
        ("gibbs", GIBBS.replace("<=", ">="), "0", "Step 1"),
        ("gibbs", "sum_i p_i ln(q_i/p_i) <= 0", "0", "jumps"),
        ("product", "ln prod_i x_i^2 = prod_i ln(x_i^2)", "0", "is false"),
    ],
)
def test_partial_credit(part, text, credit, says):
    judgement = judged(part, text)
    assert (judgement.credit, says in to_text(judgement.message)) == (Fraction(credit), True), judgement


@pytest.mark.parametrize(
    ("part", "text", "says"),
    [
        ("matrix", "1 4\n2 -5\n3 0.5", "transposed"),
        ("matrix", "1 2 3 4 -5 0.5", "1 row and 6 columns, and the grid has 2 rows and 3 columns"),
        ("matrix", "1 2 3\n4 -5", "“4 -5” does not fit"),
        ("matrix", "1 2 3\n4 x 0.5", "“x” in row 2, column 2"),
        ("matrix", "Not this one:\n1 2 3\n4 -5 0.5", "does not say"),
        ("matrix", "The inverse of:\n1 2 3\n4 -5 0.5", "inverse"),
        ("trellis", "N V\nfish 0.3 0.1\nsleep 0.012 0.09", "transposed"),
        ("named", "b=4 w1=1 w2=7", "its own place"),
        ("square", r"\begin{pmatrix}1&2\\3&4\end{pmatrix}^{-1}", "outside the matrix"),
        ("square", "Columns are (1,3), (2,4)", "Columns"),
        ("states", "Viterbi says hot cold hot", "“Viterbi”"),
        ("states", "3: hot\n2: cold\n1: cold", "not numbered"),
        ("ranking", "{d4, d1, d3, d2}", "no order"),
        ("ranking", "1: d4\n1: d1\n1: d3\n1: d2", "not numbered"),
        ("ranking", "From worst to best: d2, d3, d1, d4", "another way"),
        ("interval", "outside [0.42, 0.58]", "outside"),
        ("interval", "exp [0.42, 0.58]", "not an interval"),
        ("interval", "p != [0.42, 0.58]", "does not say"),
        ("half_open", "x^2 >= 2", "not an interval"),
        ("half_open", "x <= 5\nx >= 2", "several inequalities"),
        ("half_open", "from 2 to inf", "whether the ends"),
        ("select", "B to C", "List each"),
        ("select", "☒ A\n☑ B\n☑ C", "which of these are ticked"),
        ("select", "I mean B and C", "List each"),
        ("gibbs", "sum_i p_i ln(q_i/p_i) <= 0 = 1 - 1 = sum_i p_i (q_i/p_i - 1)", "not the route that was foreseen"),
        ("gibbs", GIBBS + "\nEquality iff q_1 = p_1", "may be a remark"),
        ("square_it", "(x+1)^2 = (x+1)(x+1) = x^2 + x + x + 1 (2)", "line's number"),
        ("square", "1 2\n3 4\nso the last one should be 5", "should be"),
        ("bordered", "0 1 2\n2 1 2", "gives it as 1"),
        ("chart", "NP | S\nVP | V", "unused"),
        ("tags", "DET NOUN", "3 words"),
        ("tags", "a/DET cat/NOUN barks/VERB", "not those of the question"),
        ("tags", "DET NOUN ADJ", "not one of the options"),
        ("states", "hot cold or hot", "“or”"),
        ("ranking", "d4 > d1 < d3 > d2", "both < and >"),
        ("ranking", "d4 < d1 < d3 < d2", "another way to read"),
        ("ranking", "d4 > d1 > d4", "twice"),
        ("ranking", "d4 (0.1), d1 (0.5), d3 (0.2), d2 (0.9)", "scores"),
        ("tree", TREE[:-1], "character 1 .* never closed"),
        ("tree", f"{TREE})", f"character {len(TREE) + 1} .* no opening"),
        ("tree", TREE.replace("dog))", "dog)))")[:-1], "closed too early"),
        ("tree", TREE.replace("cat", "rat"), "not those of the question"),
        ("tree", f"{TREE} or something else", "outside the brackets|not clear"),
        ("tree", "(A " * 60 + "x" + ")" * 60, "limit"),
        ("interval", "0.5", "not an interval"),
        ("interval", "[0.42, 0.58] or [0.4, 0.6]", "another answer"),
        ("interval", "not [0.42, 0.58]", "does not say"),
        ("interval", "0.5 ± 16%", "may be of the centre"),
        ("interval", "0.5 ± 0.3 = [0.42, 0.58]", "false"),
        ("select", "B or C", "not one of|another answer"),
        ("select", "all except A and D", "does not say"),
        ("select", "A. median", "not that option's"),
        ("square_it", "(x+1)^2 ≠ x^2 + 2x + 2", "cannot be checked"),
        ("square_it", "(x+1)^2 = y", "“y” has no meaning"),
        ("square_it", "x" + " = x" * 41, "limit"),
        ("gibbs", "sum_i q_i - p_i = 0", "outside any sum"),
        ("gibbs", "sum_{i=1}^{999} i = 0", "limit"),
        ("gibbs", "sum_{i=1}^{30} sum_{j=1}^{30} ln(i + j) = 0", "limit"),
        ("product", "prod_i x_i / 2 = 1", "how much"),
    ],
)
def test_a_doubtful_answer_is_refused_with_its_cause(part, text, says):
    with pytest.raises(Unreadable, match=says):
        judged(part, text)


def test_a_true_derivation_by_another_route_is_for_a_person():
    with pytest.raises(Undecided):
        judged("square_it", "(x+1)^2 = x(x+1) + (x+1) = x^2 + 2x + 1")


def test_a_counterexample_is_one():
    said = to_text(judged("square_it", "(x+1)^2 = x^2 + 1").message).replace("−", "-")
    x, left, right = (
        Fraction(said.split(lead)[1].split()[0].rstrip(".")) for lead in ("At x = ", "side is ", "right side ")
    )
    assert (left, right) == ((x + 1) ** 2, x**2 + 1)


def test_a_square_grid_that_is_transposed_is_named():
    form, key = posed("square")
    assert [fault.name for fault in form.faults(form.read("1 3\n2 4").value, key)] == ["transposed"]


def test_wrong_constituents_are_marked_in_the_drawing():
    assert judged("tree", TREE.replace("(VP", "(PP")).marked.count("✗PP") == 1
