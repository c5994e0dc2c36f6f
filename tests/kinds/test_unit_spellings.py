"""Units, powers and accents as textbooks and students write them. The marks are model-labelled."""

import pytest
from support import exercise_with

G = {"key": "9.8", "unit": "m/s^2"}
AREA = {"key": "9", "ask": "What is the area?"}
HEAT = {"key": "4200", "unit": "J/(kg K)", "require_unit": True}
GAS = {"key": "8.31", "unit": "J/(mol K)"}
WORK = {"key": "1250", "unit": "J", "require_unit": True}
RISE = {"key": "20", "unit": "°C", "ask": "By how much does it rise?"}
DELTA = RISE | {"unit": "delta_degC"}
ROOM = {"key": "25", "unit": "°C", "ask": "What is the temperature?"}
OHMS = {"key": "4700", "unit": "ohm"}
SPEED = {"key": "20", "unit": "m/s"}
METRES = {"key": "2.5", "unit": "m"}
MAINS = {"key": "50", "unit": "Hz"}
SHARE = {"key": "40", "unit": "%"}
SHARES = {"kind": "table", "key": {"yes": "40", "no": "60"}, "unit": "%"}
BAND = {"kind": "interval", "key": "[40, 60]", "unit": "%"}
BANDS = BAND | {"key": "(-inf, 20] U [40, 60]"}
LOGISTIC = {"kind": "formula", "variables": ["y", "yhat"], "key": "y*(1-y)"}
RESIDUAL = {"kind": "formula", "variables": ["x", "y", "yhat"], "key": "(yhat - y)*x"}
BIAS = {"kind": "formula", "variables": ["theta", "theta_hat"], "key": "theta_hat - theta"}

CASES = [
    # A power stays with its word or its bracket.
    (G, "correct", ["9.8 in m/s^2", "a = 9.8 in m/s²"]),
    (G, "unreadable", ["9.8 in cm/s^2", "3.13 furlongs^2"]),
    (G, "slip:wrong_dimension", ["9.8 (m/s)^2", "9.8 (m/s)²", "9.8 [m/s]^2", "9.8 (m/s) squared"]),
    ({"key": "9", "unit": "m^2/s^2"}, "correct", ["9 (m/s)^2", "(3 m/s)^2"]),
    (AREA, "correct", ["9 units^2", "9 units²", "3 * 3 = 9 units^2", "(3 units)^2"]),
    (AREA, "wrong", ["3 units^2"]),
    (AREA, "unreadable", ["3 tiles^2", "3 tiles ** 2", "3 (units)^2", "3 big tiles²", "3 (cm)^2", "3 tiles/row^2"]),
    # Accents.
    (LOGISTIC, "wrong", ["y hat * (1 - y hat)", "y(1 - y hat)"]),
    (LOGISTIC, "unreadable", ["y bar*(1-y)", "y prime*(1-y)", "y new * (1-y)", "y(1 - y values)", "(1-y) y bar"]),
    (RESIDUAL, "correct", ["(y hat - y)x", "(y-hat - y)x", "xy hat - xy", "The gradient is (y hat - y)*x"]),
    (RESIDUAL, "correct", ["x*y (hat) - x*y", "-x*y + x*y (hat)", "(y(hat) - y)x"]),
    (LOGISTIC, "wrong", ["(1 - y)*y (hat)"]),
    (RESIDUAL, "unreadable", ["(y^ - y)x", "x yhat - x y true"]),
    (BIAS, "correct", ["theta hat - theta", r"\hat\theta - \theta", "θ hat - θ", "θ-hat − θ"]),
    # A unit is read whole, or not at all.
    (GAS, "correct", ["8.31 J/molK", "8.31 J/Kmol", "8.31 J mol^-1 K^-1", "8.31 J mol⁻¹ K⁻¹", "8.31 J/(molK)"]),
    (GAS, "unreadable", ["8.31 J/molk", "8.31 J/mol kelvns", "8.31 J per mole per kelvn"]),
    (HEAT, "correct", ["4.2 kJ/kgK", "4200 J/kg°C", "4200 J/kg C", "4.2 J/gC", "4200 J per kg per degree"]),
    (HEAT, "correct", ["4200 J kg^-1 K^-1", "4200 J kg-1 K-1", "4200 J/(kg °C)"]),
    (HEAT, "slip:wrong_dimension", ["4200 J/kg", "4200 J"]),
    (WORK, "slip:wrong_dimension", ["1250 J/kgK", "1250 J/molK", "1250 J/kg°C"]),
    (WORK, "unreadable", ["1250 J/kgk", "1250 J/kgKs", "1250 J per furlong", "Answer: 1250 J/molk"]),
    (WORK, "unreadable", [r"\boxed{1250} J/molk"]),
    ({"key": "5", "unit": "W/(m^2 K)"}, "correct", ["5 W/m^2K", "5 W/m²K"]),
    (OHMS, "correct", ["4.7 kilo ohms", "4.7 kilo-ohm", "4.7 K ohm", "4.7 k ohm", "4.7 kohm", "4.7 kΩ"]),
    (G, "correct", ["9.8 ms-2", "9.8 m/(s^2)", "9.8 m s^-2", "9.8 (m/s)/s"]),
    ({"key": "2", "unit": "Mbit/s"}, "correct", ["2 Mb/s", "0.25 MB/s"]),
    ({"key": "6", "unit": "kg m/s"}, "correct", ["6 kgm/s", "6 kg ms^-1", "6 kgms^-1", "2 kg (3 m/s)"]),
    (MAINS, "correct", ["50 cycles per second", "3000 cycles/min", "1/(20 ms)", "0.05 ms^-1"]),
    (MAINS, "unreadable", ["1/20ms"]),
    (HEAT | {"unit": "J/kg C"}, "unreadable", ["4200 J/kg K"]),
    (G, "slip:wrong_dimension", ["9.8 m/s downwards", r"\boxed{9.8} m/s"]),
    (SPEED, "unreadable", ["20 m/s N"]),
    (METRES, "unreadable", ["2.5 m W"]),
    ({"key": "1.5", "unit": "bits"}, "unreadable", ["1.5 bits per byte"]),
    # Temperatures.
    (RISE, "correct", ["20", "20 °C", "20 degrees"]),
    (RISE, "unreadable", ["293 K", "68 °F", "20 K", "36 °F"]),
    (DELTA, "correct", ["20", "20 °C", "20 K", "36 °F", "20 degrees", "313 K - 293 K = 20 K", "Rise in °C: 20"]),
    (DELTA, "wrong", ["293 K", "68 °F"]),
    (RISE | {"unit": "delta_K"}, "correct", ["20 °C", "20 K"]),
    (ROOM, "slip:wrong_unit", ["25 K", "Answer: 25 K"]),
    (ROOM, "correct", ["298 K", "77 °F"]),
    # An amount said twice.
    ({"key": "2", "unit": "kg"}, "correct", ["2 kg (2000 g)", "2000 g (2 kg)", "m = 4/2 = 2 kg (2000 g)"]),
    (SPEED, "correct", ["72 km/h (20 m/s)", "20 m/s (72 km/h)"]),
    ({"key": "300", "unit": "K"}, "correct", ["300 K (27 °C)"]),
    (METRES, "unreadable", ["2.5 m (2.5 km)", "2.5 m (25 cm)", "2.5 km (2.5 m)", "2.5 (2.5 km)", "2.5 m (3 m)"]),
    (METRES, "unreadable", ["Answer: 2.5 m (2.5 km)", r"\boxed{2.5 m} (2.5 km)"]),
    # A share, where a percentage is asked for.
    (SHARE, "correct", ["40", "40%", "2/5 = 40%", "200/5"]),
    (SHARE, "unreadable", ["0.4", "2/5", "2/5 = 0.4"]),
    (SHARE, "wrong", ["0.3"]),
    (SHARES, "correct", ["yes = 40, no = 60", "yes = 40%, no = 60%"]),
    (SHARES, "unreadable", ["yes = 0.4, no = 0.6", "yes = 2/5, no = 3/5", "yes = 0.4, no = 60%", "yes = 40, no = 0.6"]),
    (SHARES, "wrong", ["yes = 0.3, no = 0.7", "yes = 0.4%, no = 0.6%"]),
    (BAND, "unreadable", ["[0.4, 0.6]", "0.5 ± 0.1", "2/5 to 3/5"]),
    (BANDS, "correct", ["(-inf, 20] U [40, 60]"]),
    (BANDS, "unreadable", ["(-inf, 0.2] U [0.4, 0.6]"]),
]


@pytest.mark.parametrize(("part", "mark", "answers"), CASES, ids=[answers[0] for *_, answers in CASES])
def test_the_mark(tmp_path, part, mark, answers):
    results = dict(zip(answers, map(exercise_with(tmp_path, value=part), answers), strict=True))
    marks = {answer: result.mistake if ":" in mark else result.status for answer, result in results.items()}
    assert marks == dict.fromkeys(answers, mark)


def test_a_difference_is_shown_in_its_scale(tmp_path):
    assert exercise_with(tmp_path, value=DELTA)("36 °F").read_as == "20 °C"


def test_a_share_is_told_what_to_do(tmp_path):
    assert "with its % sign" in exercise_with(tmp_path, value=SHARE)("2/5").feedback
