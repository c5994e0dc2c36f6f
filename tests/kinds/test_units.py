"""Units. The expected factors are those of the SI brochure, and 1 nat is 1/ln 2 bits."""

import subprocess
import sys
from fractions import Fraction

import pytest
from support import exercise_with, run

from grader.maths.conversion import conversion
from grader.maths.units import _spellings, unit_at

G = {"key": "9.8", "unit": "m/s^2"}
METRES = {"key": "2.5", "unit": "m"}
WITHHELD = METRES | {"require_unit": True}
WARM = {"key": "20", "unit": "°C"}
BITS = {"key": "2", "unit": "bits"}
RANGE = {"kind": "interval", "key": "[1, 5]", "unit": "m"}
TABLE = {"kind": "table", "key": {"a": 1, "b": 2}, "unit": "kg"}


@pytest.mark.parametrize(
    ("source", "target", "factor"),
    [
        ("km/h", "m/s", Fraction(5, 18)),
        ("inches", "cm", Fraction(254, 100)),
        ("kWh", "MJ", Fraction(36, 10)),
        ("J/mol K", "kJ/(K*mol)", Fraction(1, 1000)),
        ("square feet", "sq in", 144),
        ("mL", "cm3", 1),
        ("KiB", "bits", 8192),
        ("kN", "kg m s-2", 1000),
        ("μs", "ms", Fraction(1, 1000)),
        ("cents", "dollars", Fraction(1, 100)),
    ],
)
def test_a_conversion_is_exact(source, target, factor):
    assert conversion(unit_at(source), unit_at(target)).of(Fraction(1)) == factor


def test_pint_knows_every_unit_as_what_it_measures():
    first_of = {}
    for name, measured in _spellings().measures.items():
        unit = unit_at("m")._replace(powers=((name, 1),))
        if measured in ("electricity", "light", "frequency", "money"):  # each of these has several dimensions
            assert conversion(unit, unit_at("kg")) is None
        else:
            assert conversion(unit, first_of.setdefault(measured, unit)).scale > 0, name


@pytest.mark.parametrize(
    ("part", "answers"),
    [
        (G, ["9.8", "9.8 m/s^2", "9.8 m/s²", "9.8 m/s/s", "9.8 ms^-2", "9.8 m·s⁻²", "980 cm/s^2", "9.8 N/kg"]),
        (G, ["9.8 meters per second squared", r"\boxed{9.8}\ \text{m/s}^2", r"$9.8\ \mathrm{m\,s^{-2}}$"]),
        (G, ["a = F/m = 19.6 N / 2 kg = 9.8 m/s^2", "19.6 N / 2000 g", "9.8 [m/s^2] downwards", "32.15 ft/s^2"]),
        (G, ["The 2 kg mass accelerates at 9.8 m/s^2", "F = 19.6 N\nm = 2 kg\na = 9.8 m/s^2"]),
        (METRES, ["250 cm", "2.5m", "2 m 50 cm", "100 cm + 1.5 m = 2.5 m", "100 + 150 = 250 cm", "5/2 m"]),
        (WITHHELD, ["2.5 m", "250 cm", "2.5 x 10^3 mm", "1 + 1.5 = 2.5 metres"]),
        (WARM, ["20°C", r"20^\circ C", "68°F", "293.15 K", "20 degrees", "20 ℃"]),
        (BITS, ["2 bits per word", "1.386 nats", "ln(4) nats", "0.25 bytes"]),
        ({"key": "30", "unit": "degrees", "tolerance": "exact"}, ["30°", "pi/6 rad"]),
        ({"key": "18000", "unit": "J"}, ["18 kJ", "18.1 kJ"]),
        ({"key": "12", "unit": "km", "ask": "How far does she run each day?"}, ["12 km per day"]),
        ({"key": "27", "unit": "items"}, ["27", "27 items", "27 of them"]),
        (RANGE, ["[100, 500] cm", "100 to 500 cm", "(300 ± 200) cm", "1-5 m"]),
        (RANGE | {"key": "[18, 22]", "unit": "°C"}, ["293.15 ± 2 K"]),
        (TABLE, ["a = 1000 g, b = 2 kg"]),
    ],
)
def test_is_converted_before_the_tolerance_applies(tmp_path, part, answers):
    marked = exercise_with(tmp_path, value=part)
    assert {answer: marked(answer).status for answer in answers} == dict.fromkeys(answers, "correct")


@pytest.mark.parametrize(
    ("part", "answer", "cause"),
    [
        (G, "9.8 m/s", "wrong_dimension"),
        (G, "19.6/2.0 = 9.8 kg", "wrong_dimension"),
        (METRES, "2.5 kg", "wrong_dimension"),
        (METRES, "2.5 m/s", "wrong_dimension"),
        (METRES, "2.5 km", "wrong_unit"),
        (METRES, "5.0/2.0 = 2.5 km", "wrong_unit"),
        (BITS, "2 nats", "wrong_unit"),
        (BITS, "2 rad", "wrong_dimension"),
        (WARM, "20°F", "wrong_unit"),
        (WITHHELD, "2.5", "unit_missing"),
        (RANGE, "[1, 5] km", "wrong_unit"),
        (RANGE, "3 ± 2 kg", "wrong_dimension"),
        (TABLE, "a = 1 g, b = 2 g", "wrong_unit"),
    ],
)
def test_a_fault_in_the_unit_is_named(tmp_path, part, answer, cause):
    result = exercise_with(tmp_path, value=part)(answer)
    assert (result.score, result.mistake) == (0, f"slip:{cause}")


@pytest.mark.parametrize(
    "answer",
    ["2.5 furlongs", "2.5 apples", "2.5 km = 2.5 m", "2.5 km = 2.5", "1 m + 1.5 kg", "2 m + 50 cm = 52 cm = 2.5 m"],
)
def test_a_doubtful_unit_goes_to_a_person(tmp_path, answer):
    assert exercise_with(tmp_path, value=METRES)(answer).status == "unreadable"


def sheet_of(tmp_path, part):
    exercise_with(tmp_path / "course", value=part)
    run("sheet", "case", "--course", tmp_path / "course", "--out", tmp_path / "sheet")
    return {file.name: " ".join(file.read_text().replace("\n#", "").split()) for file in (tmp_path / "sheet").iterdir()}


@pytest.mark.parametrize(
    ("part", "words"),
    [(G, "A number in m/s^2:"), (BITS, "A number of bits:"), (RANGE, "each end in m "), (TABLE, "each value in kg ")],
)
def test_the_sheet_shows_the_unit(tmp_path, part, words):
    assert all(words in text for text in sheet_of(tmp_path, part).values())


def test_a_withheld_unit_is_on_no_sheet_and_in_no_reading(tmp_path):
    part = {"key": "2.5", "unit": "kilopascal", "require_unit": True}
    for text in sheet_of(tmp_path, part).values():
        assert "A number with its unit" in text
        assert "pascal" not in text
    marked = exercise_with(tmp_path / "course", value=part)
    for answer in ("3 bar", "3", "2.5 kg", "2.5 Pa"):
        result = marked(answer)
        assert result.read_as == answer
        assert "pascal" not in result.typeset + result.guarded
        assert result.guarded or "pascal" not in result.feedback
    assert "FAULTY" not in run("verify", "--course", tmp_path / "course").stdout


def test_only_a_unit_that_converts_can_be_required(tmp_path):
    (tmp_path / "exercises").mkdir()
    spec = 'title = "T"\n[parts.value]\nask = "How many?"\nkey = "3"\nunit = "items"\nrequire_unit = true\n'
    (tmp_path / "exercises/case.toml").write_text(spec)
    assert "`require_unit` needs a `unit`" in run("verify", "--course", tmp_path, status=1).stdout


def test_pint_is_loaded_only_to_convert():
    code = """
import sys, grader
from grader.kinds.number.form import Number
grader.compare("3 hours * 60 minutes/hour = 180 minutes", "180")
Number(unit="bits").read("2 bits")
before = "pint" in sys.modules
Number(unit="bits").read("2 nats")
print(before, "pint" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False True\n"


@pytest.mark.parametrize(
    ("part", "answer", "is_right"),
    [
        ({"key": "1024"}, "1000", False),
        ({"key": "1024"}, "1023", False),
        ({"key": "1024"}, "2^10", True),
        ({"key": "1024", "unit": "bytes"}, "1000", False),
        ({"key": "1024", "tolerance": "2sf"}, "1000", True),
        ({"key": "1024.5"}, "1000", True),
        ({"key": "3"}, "3.2", False),
        ({"kind": "table", "key": {"a": 1024}}, "a = 1000", False),
        ({"kind": "grid", "key": "[1024, 1]"}, "1000 1", False),
        ({"kind": "set", "members": "numbers", "key": "{1024}"}, "{1000}", False),
    ],
)
def test_by_default_a_whole_key_is_not_rounded(tmp_path, part, answer, is_right):
    assert (exercise_with(tmp_path, value=part)(answer).status == "correct") == is_right


@pytest.mark.parametrize("key", ["1024", "1024.5"])
def test_the_sheet_says_so_whatever_the_key(tmp_path, key):
    words = "to at least 2 significant figures, and a whole number in full"
    assert all(words in text for text in sheet_of(tmp_path, {"key": key}).values())
