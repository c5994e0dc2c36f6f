"""The kinds of answer. A new kind is one module, with a Spec and a Form, and one entry in KINDS."""

from grader.kinds.base import Spec
from grader.kinds.choice import ChoiceSpec
from grader.kinds.derivation import DerivationSpec
from grader.kinds.formula import FormulaSpec
from grader.kinds.grid import GridSpec
from grader.kinds.interval import IntervalSpec
from grader.kinds.number import NumberSpec
from grader.kinds.proof import ProofSpec
from grader.kinds.prose import ProseSpec
from grader.kinds.select import SelectSpec
from grader.kinds.sentences import SentenceSpec, SentencesSpec
from grader.kinds.sequence import SequenceSpec
from grader.kinds.sets import SetSpec
from grader.kinds.table import TableSpec
from grader.kinds.tree import TreeSpec

DEFAULT_KIND = "number"
KINDS: dict[str, type[Spec]] = {
    "number": NumberSpec,
    "formula": FormulaSpec,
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
    "derivation": DerivationSpec,
    "proof": ProofSpec,
    "prose": ProseSpec,
}
