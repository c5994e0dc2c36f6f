"""The many ways to write the same mathematics, brought down to the ASCII that the grammar reads."""

import re
import unicodedata
from collections.abc import Collection

from grader.errors import Unreadable, quote
from grader.maths.calls import with_listed_arguments, with_plain_calls, with_powers_and_arguments
from grader.maths.functions import FUNCTIONS, NEED_BRACKETS, SYNONYMS, is_function

_LETTERS = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau phi chi psi omega"
GREEK = dict(zip("αβγδεζηθικλμνξπρστφχψω", _LETTERS.split(), strict=True))
_SYNONYMS = SYNONYMS | {"percent": "%", "cbrt": "root_3"}
_IN_WORDS = {*FUNCTIONS, "cosec"}.difference(NEED_BRACKETS)  # the functions that may be run together with names

_SYMBOLS = str.maketrans(
    {
        **dict.fromkeys("−–—‐‑‒", "-"),
        **dict.fromkeys("×·⋅∙•∗✕", "*"),
        **dict.fromkeys("÷⁄∕", "/"),
        **dict.fromkeys("≈≃≅∼≐", "~"),
        **dict.fromkeys("⟨〈‹", "<"),
        **dict.fromkeys("⟩〉›", ">"),
        **dict.fromkeys("“”„", '"'),
        **dict.fromkeys("‘’", "'"),
        **dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\xad", ""),
        **dict.fromkeys("→⇒", "->"),
        "∣": "|",
        "∅": "{}",
        "√": " sqrt ",
        "∛": " cbrt ",
    }
)
_COMMANDS = {
    **dict.fromkeys(["cdot", "times", "ast"], "*"),
    **dict.fromkeys(["approx", "simeq", "sim", "cong"], "~"),
    **dict.fromkeys(["dfrac", "tfrac", "cfrac", "sfrac", "nicefrac", "frac"], "\\frac"),
    **dict.fromkeys(["left", "right", "big", "Big", "bigl", "bigr", "Bigl", "Bigr", "displaystyle", "!"], ""),
    **dict.fromkeys([",", ";", ":", " ", "quad", "qquad", "\\", "(", ")", "[", "]"], " "),
    **dict.fromkeys(["mid", "vert", "lvert", "rvert"], "|"),
    **dict.fromkeys(["emptyset", "varnothing"], "{}"),
    **{"lt": "<", "gt": ">", "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "ne": "≠", "neq": "≠", "pm": "±"},
    **dict.fromkeys(["dots", "ldots"], "..."),
    **dict.fromkeys(["to", "rightarrow", "Rightarrow"], "->"),
    **{character: character for character in "%{}_*<>"},
    **{name: f" {name}" for name in [*GREEK.values(), *FUNCTIONS, *SYNONYMS] if name != "choose"},
    **{"div": "/", "langle": "<", "rangle": ">", "lbrace": "{", "rbrace": "}", "binom": "\\binom"},
    **{"Omega": "Ω", "mp": "∓", "cup": "∪", "angle": "∠", "dbinom": "\\binom", "tbinom": "\\binom"},
}
_WRAPPER = re.compile(r"\\(?:text\w*|math[a-z]+|operatorname|mbox|si|unit)\s*\{((?:[^{}]|\{[^{}]*\})*)\}")
_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0305": "bar", "\u0307": "dot", "\u20d7": "vec"}
_TEX_ACCENT = re.compile(
    r"\\(?:wide)?(hat|tilde|bar|dot|vec|overline)(?:\s*\{\s*\\?([^\W\d]+)\s*\}|(?:\s*\\|\s+)([^\W\d_]+))"
)
_ACCENT_WORDS = "(?i:hat|tilde|bar|dot|vec|prime|star|dash)"
_SPELT_ACCENT = re.compile(
    r"(?<![^\W\d])([^\W\d_]+)(_?\d+|_[^\W_]+|_\{\w+\})?"
    rf"(?:[ -]({_ACCENT_WORDS})(?![^\W\d_])| ?\(({_ACCENT_WORDS})\))"
)
_BINOMIAL = "|".join(["binom", *FUNCTIONS["binom"].synonyms])
_DECORATION = re.compile(r"(\*\*|__|[*`\"'])(.+)\1|\\boxed\s*\{(.+)\}", re.S)


def clean(text: str) -> str:
    """`text` without the dress of Unicode, LaTeX and Markdown. Words and brackets stay as they are."""
    if not text.isascii() and re.search(r"(?<![\d.])0[·⋅]\d|(?:^|[=≈:])\s*[-−]?\d+[·⋅]\d+\s*%?\s*$", text):
        raise Unreadable("A raised dot may be a decimal point or a product. Write 0.75, or 2*3.")
    return undress(plain_text(text))


def plain_text(text: str) -> str:
    if not text.isascii():
        text = _without_unicode(text)
    if "\\" in text:
        text = _without_latex(text)
    return text.replace("$", " ").replace("{,}", ",").replace("&=", "=").replace("&lt;", "<").replace("&gt;", ">")


def _without_unicode(text: str) -> str:
    # Plain NFKC would turn 1½ into 11/2 and 10² into 102.
    text = re.sub("[¼-¾⅐-⅞]", lambda m: f"\\frac{{{_plain(m[0]).replace('⁄', '}{')}}}", text)
    text = re.sub(r"([⁰¹²³⁴-⁹]+|\b\d+)[⁄/]([₀-₉]+)", lambda m: f"\\frac{{{_plain(m[1])}}}{{{_plain(m[2])}}}", text)
    text = re.sub("[⁰¹²³⁴-⁹⁺⁻⁽⁾ⁿⁱʰ-ʸˡ-ˣᴬ-ᵡᶜᶠᶻ]+", lambda m: f"^({_plain(m[0])})", text)
    text = re.sub("[₀-₉ₐ-ₜ]+", lambda m: f"_{_plain(m[0])} ", text)
    return _plain(text.replace("º", "°")).translate(_SYMBOLS)


def _without_latex(text: str) -> str:
    text = re.sub(r"\{([^{}]*?)\\over(?![a-z])([^{}]*)\}", r"\\frac{\1}{\2}", text)
    text = re.sub(r"\\(?:SI|qty)\{([^{}]*)\}", r"\1 \\si", text)
    text = re.sub(r"\s*\^\s*(?:\\circ\b|\{\s*\\circ\s*\})|\\(?:text)?degree\b", "°", text)
    text = _WRAPPER.sub(r" \1 ", text).replace("\\left|", " (abs(").replace("\\right|", "))")
    text = re.sub(
        r"(\\(?:wide)?(?:hat|tilde|bar)\{\\?[^\W_]+)(_\w+|_\{\w+\})\}", r"\1}\2", text
    )  # an index goes outside
    text = re.sub(r"(\\[dt]?frac)\s*(\d)", r"\1{\2}", text)
    text = re.sub(r"(\\[dt]?frac\s*\{[^{}]*\})\s*(\d)", r"\1{\2}", text)
    text = re.sub(r"(?<=\d),\\!\s*(?=\d{3})", "", text)  # 1,\!234 groups thousands
    text = _TEX_ACCENT.sub(_accented, text)
    return re.sub(r"\\([A-Za-z]+|.)", lambda m: _COMMANDS.get(m[1], m[0]), text.replace("<\\s>", "</s>"))


def _accented(match: re.Match[str]) -> str:
    """`\\hat{y}` as ŷ, so that it stays another name than y."""
    accent, name = match[1].replace("overline", "bar"), match[2] or match[3]
    letter = next((letter for letter, spelt in GREEK.items() if spelt == name), name)
    mark = next(mark for mark, spelt in _ACCENTS.items() if spelt == accent)
    return f" {_plain(letter + mark)}" if len(letter) == 1 else match[0]


def undress(text: str) -> str:
    """`text` without a final full stop, or quotes, emphasis or a box around the whole."""
    for _ in range(3):
        text = text.strip().rstrip(".,;").rstrip() or text.strip()
        if not (match := _DECORATION.fullmatch(text)) or (match[1] and match[1] in match[2] and len(match[1]) < 2):
            break
        text = match[2] or match[3]
    return text


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def canonical_name(text: str) -> str:
    """One spelling for λ₁, \\lambda_{1}, Lambda1 and lambda_1. ŷ is yhat."""
    text = _with_accents_spelt(text)
    text = "".join(GREEK.get(letter, letter) for letter in text)
    match = re.fullmatch(r"\s*([A-Za-z]+)(?:\s*_\s*\{\s*(\w+)\s*\}|\s*_\s*(\w+)|(\d+))?\s*", text)
    if not match:
        return text.strip()
    stem = match[1].lower() if match[1].lower() in GREEK.values() else match[1]
    index = match[2] or match[3] or match[4]
    return f"{stem}_{index}" if index else stem


def _with_accents_spelt(text: str) -> str:
    """ŷ as yhat. A word with an accent, such as "fête", stays as it is."""
    if text.isascii():
        return text
    apart = unicodedata.normalize("NFD", text)
    spelt = re.sub(rf"(?<![^\W\d]{{2}})(?<=[^\W\d])[{''.join(_ACCENTS)}](?![^\W\d_])", lambda m: _ACCENTS[m[0]], apart)
    return unicodedata.normalize("NFC", spelt)


def with_accents_joined(text: str, names: Collection[str]) -> str:
    """`y hat`, `y-hat` and `y (hat)` as yhat, where y is among `names` or is one of them without its accent."""
    stems = {re.sub(rf"_?(?:{'|'.join(_ACCENTS.values())})_?", "", name).partition("_")[0] for name in names}
    stems |= {name.partition("_")[0] for name in names}

    def joined(match: re.Match[str]) -> str:
        letters = canonical_name(match[1])
        stem = max((stem for stem in stems if stem and letters.endswith(stem)), key=len, default="")
        factors = letters.removesuffix(stem)  # the x of "xy hat"
        if not stem or not set(factors) <= stems:
            return match[0]
        return f"{factors} {stem}{(match[3] or match[4]).lower()}{match[2] or ''}".lstrip()

    return _SPELT_ACCENT.sub(joined, text)


_TEX_ARGUMENT = r"\s*(\{[^{}]*\}|\d|[A-Za-z]+)"
_WORD = re.compile(
    r"\\[A-Za-z]+|(?<=[\d.])[eE][+-]?\d+|([A-Za-z]+)(\s*_\s*(?:\{\s*\w+\s*\}|\d+|[A-Za-z]+)|\d+(?![\d.]))?"
)
_BRACKETS = str.maketrans("{[}]", "(())")


def mathematics(text: str, names: Collection[str], *, in_list: bool = False) -> str:
    """Cleaned `text` in the grammar's own spelling. `names` are the variables that it may use."""
    text = with_plain_calls(text, names)
    if not text.isascii():
        text = _with_accents_spelt(text)
        text = "".join(f" {GREEK[letter]}" if letter in GREEK else letter for letter in text)
    if "\\" in text:
        text = text.replace("\\boxed", "")
        text = re.sub(r"(\d*)\.(\d*)\\(?:overline|bar)\{(\d+)\}", _recurring, text)
        text = re.sub(rf"\\binom{_TEX_ARGUMENT}{_TEX_ARGUMENT}", r" binom(\1; \2)", text)
        text = re.sub(r"\\frac\s*(\d|[A-Za-z]+)", r"\\frac{\1}", text)
        text = re.sub(r"(\\frac\s*\{[^{}]*\})\s*(\d|[A-Za-z]+)", r"\1{\2}", text)
    if "|" in text:
        text = re.sub(r"\|([^|]+)\|", r" (abs(\1))", text)
    if "," in text:
        text = with_listed_arguments(text)
        text = re.sub(rf"\b(?:C|(?i:{_BINOMIAL}))\((\d+),\s*(\d+)\)", r"binom(\1; \2)", text)
    if not in_list and ("," in text or " " in text):
        text = _digit_groups(text)
    if re.search("[A-Za-z]", text):
        text = re.sub(r"sqrt\s*\[(\d+)\]", r"root_\1 ", text).replace("per cent", "%")
        times = r"(?=\s*10\s*(?:\^|\*\*))" if "x" in names else r"(?=\s*[\d(.])"
        text = re.sub(rf"(?<=[\d)])\s*[xX]{times}", "*", text)
        if "sigma" in text and "sigma" not in names:
            text = re.sub(r"sigma(?= ?\()", "sigmoid", text)
        text = _WORD.sub(lambda match: _words(match, names) if match[1] else match[0], text)
        return with_powers_and_arguments(text.replace("**", "^").translate(_BRACKETS))
    return text.replace("**", "^").translate(_BRACKETS)


def _recurring(match: re.Match[str]) -> str:
    whole, fixed, period = match.groups()
    return f"({whole or 0}.{fixed} + {period}/{'9' * len(period)}{'0' * len(fixed)})"


def _digit_groups(text: str) -> str:
    """Settle which commas are decimal marks and which group thousands, or refuse to."""

    def settle(match: re.Match[str]) -> str:
        digits = match[0]
        if re.search(r"log\s*\($", text[max(0, match.start() - 9) : match.start()]) and digits.count(",") == 1:
            raise Unreadable(
                f"In log({digits}) the comma may be a decimal mark or give the base. Write log2(8) or log(2.5)."
            )
        if re.fullmatch(r"[1-9]\d{0,2},\d{3}", digits):
            raise Unreadable(
                f"{quote(digits)} is ambiguous: the comma may group thousands or be a decimal mark. "
                f"Write {digits.replace(',', '')} or {digits.replace(',', '.')}."
            )
        if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?", digits):
            return digits.replace(",", "")
        if re.fullmatch(r"(\d+|[1-9]\d{0,2}(\.\d{3})+),\d+", digits):
            return digits.replace(".", "").replace(",", ".")
        return digits

    text = re.sub(r"(?<![\w.,^/])[1-9]\d{0,2}(?: \d{3})+(?![\d/])", lambda match: match[0].replace(" ", ""), text)
    return re.sub(r"(?<![\d.])\d[\d.]*(?:,\d[\d.]*)+", settle, text) if "," in text else text


def _words(match: re.Match[str], names: Collection[str]) -> str:
    """A run of letters as the names and functions that it spells: `xln` is x times ln."""
    letters, index = match[1], match[2] or ""
    whole = canonical_name(match[0])
    if whole in names or whole in ("e", "pi"):
        return f"{whole} "
    if len(whole) > 3 and (accented := _accented_name(whole, names)):
        return f"{accented} "
    lower = whole.lower()
    is_english = lower in NEED_BRACKETS and not match.string[match.end() :].lstrip().startswith(("(", "{", "["))
    is_a_product = lower in _SYNONYMS and set(letters) <= set(names)  # tg, where t and g are variables
    if (lower in _SYNONYMS or is_function(lower)) and not is_english and not is_a_product:
        return f"{_SYNONYMS.get(lower, lower)} "
    if letters.lower() in _IN_WORDS and index.isdigit():
        return f"{letters.lower()} {index}"
    constants = ("pi", "e") if names else ("pi",)
    stems = sorted({*_IN_WORDS, *constants, *(name.partition("_")[0] for name in names)}, key=len)
    pieces = re.findall("|".join(map(re.escape, reversed(stems))), letters)
    if len(pieces) < 2 or "".join(pieces) != letters:
        return f"{whole} "
    last = _WORD.sub(lambda rest: _words(rest, names), pieces[-1] + index)
    return f"{' '.join(_SYNONYMS.get(piece, piece) if piece in _IN_WORDS else piece for piece in pieces[:-1])} {last}"


def _accented_name(word: str, names: Collection[str]) -> str:
    """The one of `names` that `word` is, but for where its accent is spelt: yhat, y_hat or hat_y."""
    for accent in set(_ACCENTS.values()):
        if accent in word:
            rest = word.replace(accent, "").replace("_", "")
            for name in names:
                if accent in name and name.replace(accent, "").replace("_", "") == rest:
                    return name
    return ""
