from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader import GraderError, compare
from grader.maths.tolerance import Tolerance


@pytest.mark.parametrize(
    ("key", "tolerance", "low", "high"),
    [
        ("47/156", "2sf", "47/156 - 0.005", "47/156 + 0.005"),
        ("2/21", "2sf", "2/21 - 0.0005", "2/21 + 0.0005"),
        ("21/2", "2sf", "10", "11"),
        ("200/21", "2sf", "200/21 - 0.05", "200/21 + 0.05"),
        ("1", "2sf", "0.95", "1.05"),
        ("0.1", "2sf", "0.095", "0.105"),
        ("0.099", "2sf", "0.0985", "0.0995"),
        ("10/11", "1sf", "10/11 - 0.05", "10/11 + 0.05"),
        ("-1234", "3sf", "-1239", "-1229"),
        ("log2(1024)", "2sf", "9.5", "10.5"),
        ("2", "0dp", "1.5", "2.5"),
        ("0", "2dp", "-0.005", "0.005"),
        ("0", "abs 0.1", "-0.1", "0.1"),
        ("-200", "rel 1%", "-202", "-198"),
        ("200", "rel 0.01", "198", "202"),
        ("0", "rel 5%", "0", "0"),
        ("0", "3sf", "0", "0"),
        ("1/3", "exact", "1/3", "1/3"),
        ("sqrt(2)", "abs 1", "sqrt(2) - 1", "sqrt(2) + 1"),
    ],
)
def test_band_holds_its_edges_and_no_more(key, tolerance, low, high):
    statuses = [compare(text, key, tolerance).status for text in (f"{low} - 1e-30", low, high, f"{high} + 1e-30")]
    assert statuses == ["wrong", "correct", "correct", "wrong"]


@pytest.mark.parametrize(("key", "tolerance"), [("1/0", "2sf"), ("", "2sf"), ("1", "close"), ("1", "0sf")])
def test_a_bad_key_or_tolerance_is_the_callers_fault(key, tolerance):
    with pytest.raises(GraderError):
        compare("1", key, tolerance)


@given(st.fractions(min_value=Fraction(1, 10**6), max_value=10**6), st.integers(1, 6))
def test_honest_rounding_is_accepted(key, figures):
    """To just the figures asked for, by the decimal module; and a whole unit further from the key is refused."""
    context = Context(prec=figures, rounding=ROUND_HALF_UP)
    honest = context.divide(Decimal(key.numerator), Decimal(key.denominator))
    beyond = context.next_plus(honest) if honest >= key else context.next_minus(honest)
    assert compare(str(honest), str(key), f"{figures}sf").status == "correct"
    if beyond.adjusted() == honest.adjusted():
        assert compare(str(beyond), str(key), f"{figures}sf").status == "wrong"


@pytest.mark.parametrize(
    ("tolerance", "words"),
    [
        ("exact", "exactly"),
        ("1sf", "to at least 1 significant figure"),
        ("3 DP", "to at least 3 decimal places"),
        ("abs 0.25", "to within 0.25"),
        ("rel 2.5%", "to within 2.5%"),
    ],
)
def test_the_sheet_states_the_band(tolerance, words):
    assert str(Tolerance.parse(tolerance)) == words


@pytest.mark.parametrize(("tolerance", "shown"), [("2sf", "66.7"), ("3dp", "66.667"), ("exact", "66.67")])
def test_the_decimal_shown_has_the_digits_that_the_band_needs(tolerance, shown):
    assert Tolerance.parse(tolerance).decimal(Fraction(200, 3)) == shown


def test_irrational_values_are_equal_despite_rounding():
    assert compare("sqrt(2)*sqrt(3)*sqrt(7)", "sqrt(42)", "exact").status == "correct"
    assert compare("1.41421356237309504880168872420969807856967187537694807", "sqrt(2)", "exact").status == "correct"
    assert compare("sqrt(2)", "1.41421356237309504880168872420969807856967187537694807", "exact").status == "correct"
    assert compare("1.4142135623730950488", "sqrt(2)", "exact").status == "wrong"
