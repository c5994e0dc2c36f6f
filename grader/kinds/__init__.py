"""The kinds of answer. A new kind is one module or folder, with a Spec and a Form, and one entry in KINDS."""

from grader.kinds.base import Spec
from grader.kinds.choice.spec import ChoiceSpec
from grader.kinds.derivation.form import DerivationSpec
from grader.kinds.equation.form import EquationSpec
from grader.kinds.formula.spec import FormulaSpec
from grader.kinds.grid.form import GridSpec
from grader.kinds.interval.spec import IntervalSpec
from grader.kinds.matching.spec import MatchingSpec
from grader.kinds.number.spec import NumberSpec
from grader.kinds.proof.form import ProofSpec
from grader.kinds.prose import ProseSpec
from grader.kinds.select.form import SelectSpec
from grader.kinds.sentences.form import SentenceSpec, SentencesSpec
from grader.kinds.sequence.form import SequenceSpec
from grader.kinds.sets.form import SetSpec
from grader.kinds.table.form import TableSpec
from grader.kinds.text import TextSpec
from grader.kinds.tree.form import TreeSpec

DEFAULT_KIND = "number"
KINDS: dict[str, type[Spec]] = {
    "number": NumberSpec,
    "formula": FormulaSpec,
    "equation": EquationSpec,
    "text": TextSpec,
    "choice": ChoiceSpec,
    "set": SetSpec,
    "table": TableSpec,
    "sentence": SentenceSpec,
    "sentences": SentencesSpec,
    "grid": GridSpec,
    "sequence": SequenceSpec,
    "tree": TreeSpec,
    "interval": IntervalSpec,
    "select": SelectSpec,
    "matching": MatchingSpec,
    "derivation": DerivationSpec,
    "proof": ProofSpec,
    "prose": ProseSpec,
}
