r"""From LaTeX and pasted Unicode to the tokens of the grammar: numbers, letters, functions and signs.

Plain text, LaTeX and pasted Unicode all arrive at one vocabulary. What only adjusts the look of a
formula (\left, \displaystyle, &, a remark at the end of a row) is dropped here, and each sign gets
one spelling. The notations differ mainly in what a run of letters is: one name in plain text, and
a product in the other two.
"""

import re
from collections.abc import Callable
from string import ascii_lowercase
from typing import Literal, TypeAlias

from symbounds.notation.alphabet import (
    CLOSERS,
    CONNECTIVES,
    EXTREMA,
    FUNCTION_WORDS,
    GREEK,
    JOINING,
    KEYWORDS,
    QUANTITY_WORDS,
    SAME_LETTER,
    SAME_SIGN,
    TEX_FUNCTIONS,
    TEX_OPERATORS,
    WORD,
)
from symbounds.notation.characters import as_latex
from symbounds.notation.rows import tidy
from symbounds.notation.source import (
    APART,
    FAR,
    TOUCHING,
    Token,
    Unreadable,
    spelled,
    take,
    take_argument,
    take_until,
)

Notation: TypeAlias = Literal["plain", "latex", "unicode"]

_SPACES = dict.fromkeys((r"\,", r"\;", r"\:", r"\>", "\\ ", "\\\n", "~", r"\enspace", r"\thinspace"), APART)
_SPACES |= dict.fromkeys((r"\quad", r"\qquad", "&", "\n"), FAR)
_SILENT = set(
    r"""$ \[ \] \( \) \! \/ \displaystyle \textstyle \scriptstyle \scriptscriptstyle \limits \nolimits
    \nonumber \notag \xspace \relax \protect \allowbreak \nobreak \qedhere \qed \hfill \strut \mathstrut
    \small \footnotesize \normalsize \displaybreak \negthinspace \delimsize \middle \noindent""".split()  # noqa: SIM905
)
_SIZES = {rf"\{size}{side}": side for size in ("big", "Big", "bigg", "Bigg") for side in ("l", "r", "m", "")}
_SIZES |= {r"\left": "l", r"\right": "r", r"\mleft": "l", r"\mright": "r"}
_SIDED = {("l", "|"): r"\lvert", ("r", "|"): r"\rvert", ("l", r"\|"): r"\lVert", ("r", r"\|"): r"\rVert"}
_SIDED |= {("l", "<"): r"\langle", ("r", ">"): r"\rangle"}
_FENCES_IN_BRACES = [["}", fence] for fence in (*_SIDED.values(), "|", r"\|")]  # as they lie on the stack
_UPRIGHT = {r"\text", r"\textrm", r"\textnormal", r"\textup", r"\textit", r"\textsf", r"\textsc", r"\texttt"}
_UPRIGHT |= {r"\mbox", r"\hbox", r"\mathrm", r"\mathsf", r"\mathit", r"\mathtt", r"\operatorname", r"\emph"}
_SWITCHES = {r"\rm": r"\mathrm", r"\it": r"\mathit", r"\sf": r"\mathsf", r"\cal": r"\mathcal", r"\bf": r"\bm"}
_DISPLAYS = {"equation", "align", "aligned", "eqnarray", "gather", "gathered", "multline", "multlined"}
_DISPLAYS |= {"split", "displaymath", "math", "flalign", "alignat", "alignedat", "subequations", "dmath"}
_RUN_IN = re.compile(r"(sqrt|log|exp|max|min|(?:ln|sinh?|cosh?|tanh?)$)")  # functions typed with no space
_PASTED_WORDS = {*KEYWORDS, *CONNECTIVES, *QUANTITY_WORDS, "oo"}
_BRACES = (r"\underbrace", r"\overbrace")
_VARIANTS = {"epsilon", "varepsilon", "phi", "varphi"}
_EXTRA_LEADING = re.compile(r"\[ ?-?[0-9.]+ ?(pt|em|ex|mm|cm|in) ?\]")
_NUMBER = re.compile(r"(?:[0-9]+(?:(?:\{,\}|\\,)[0-9]{3}(?![0-9]))*(?:\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_IN_NUMBERS = {*"0123456789.eE+-{,}", r"\,"}


def notation_of(text: str) -> Notation:
    outside = re.sub(r"`[^`]*`", "", text)
    if "\\" in outside or "$" in outside:
        return "latex"
    return "plain" if "".join(outside.split()).isascii() else "unicode"


def words(run: str, pasted: bool, applied: bool = True) -> list[str]:
    """Split a run of Latin letters into its factors: Bn is B and n, but nlog is n and log.

    `applied` says that something follows for a function to apply to. Otherwise ln is l times n.
    """
    letter = (run in GREEK or run in SAME_LETTER) and (pasted or len(run) > 2)
    function = (run in FUNCTION_WORDS or run in EXTREMA) and (applied or run != "ln")
    if letter or function or (pasted and run in _PASTED_WORDS):
        return [run]
    parts = _RUN_IN.split(run) if applied or "ln" not in run else [run]
    if len(parts) == 1 and _is_pronounceable(run):
        return [run]
    return [piece for n, part in enumerate(parts) for piece in ([part] if n % 2 else part)]


def _is_pronounceable(run: str) -> bool:
    """Whether letters spell a word such as const, or one such as err that no product would repeat."""
    if not run[1:].islower() or run in ascii_lowercase:
        return False
    repeats = len(set(run)) < len(run)
    return (
        bool(re.search("[aeiou]", run))
        if repeats and len(run) > 2
        else len(run) > 3 and bool(re.search("[aiou]", run))
    )


def latex_tokens(expanded: list[Token], pasted: bool = False) -> list[Token]:
    """The tokens of the grammar, from those of LaTeX whose macros are already expanded."""
    if not all(token.text.isascii() for token in expanded):
        expanded = as_latex(expanded)
    return tidy(_Tokenizer(expanded, pasted).run())


class _Tokenizer:
    """Takes TeX's tokens off a stack, and either emits what they mean or pushes back a simpler spelling."""

    def __init__(self, tokens: list[Token], pasted: bool) -> None:
        self.stack, self.pasted = tokens[::-1], pasted
        self.done: list[Token] = []
        self.gap = TOUCHING  # the widest space since the last token that was emitted
        self.cases = 0  # how many `cases` environments are open

    def run(self) -> list[Token]:
        while self.stack:
            token = self.stack.pop()
            text, self.gap = token.text, max(self.gap, token.gap)
            if text.isalpha() and text.isascii():
                self.letters(token)
            elif text in "0123456789.":
                self.number(token)
            elif text in _SPACES and not (text == "&" and self.cases):
                self.gap = max(self.gap, _SPACES[text])
            elif text[0] == "\\":
                self.command(token, SAME_SIGN.get(text, text))
            elif text[0] == "`" and len(text) > 1:
                self.emit(text, token, "quoted")
            elif text != "$":
                self.sign(token)
        return self.done

    @property
    def is_script(self) -> bool:
        """Whether the next token is raised or lowered."""
        return bool(self.done) and self.done[-1].text in ("_", "^")

    def emit(self, text: str, place: Token, kind: str = "", spelling: str = "") -> None:
        self.done.append(Token(text, place.at, self.gap, kind, spelling))
        self.gap = TOUCHING

    def push(self, place: Token, *pieces: str | list[Token]) -> None:
        for piece in reversed(pieces):
            self.stack += [Token(piece, place.at)] if isinstance(piece, str) else reversed(piece)

    def sign(self, token: Token) -> None:
        text, following = token.text, self.stack[-1] if self.stack else token
        if self.stack and not following.gap and text + following.text in SAME_SIGN:
            text += self.stack.pop().text if text != "!" or token.gap else ""
        if text == "}" and self.done and self.done[-1].text == "{":  # an empty group, or an empty script
            self.done.pop()
            if self.done and self.done[-1].text in ("^", "_"):
                self.done.pop()
        elif text == "{" and [t.text for t in self.stack[-2:]] in _FENCES_IN_BRACES and not self.is_script:
            del self.stack[-2]
        else:
            self.emit(SAME_SIGN.get(text, text), token)

    def number(self, first: Token) -> None:
        """A number, or else a run of dots."""
        text = self.numeral(first)
        if not (match := _NUMBER.match(text)):
            found = text[: min(len(text) - len(text.lstrip(".")), 3)]
        elif match[1] and not (
            text.startswith(("1e", "1E")) or "." in match[0] or self.stands_alone(len(match[0]))
        ):
            found = text[: match.start(1)]  # in LaTeX, 2e-1 is twice e less 1
        else:
            found = match[0]
        del self.stack[len(self.stack) - len(found.replace(r"\,", ",")) + 1 :]
        self.emit(re.sub(r"\{,\}|\\,", "", SAME_SIGN.get(found, found)), first, "number" if match else "")

    def numeral(self, first: Token) -> str:
        """The characters from here that could be part of one number."""
        run = [first.text]
        for token in reversed(self.stack):
            if token.text not in _IN_NUMBERS or (token.gap and run[-1] != r"\,"):
                break
            run.append(token.text)
            no_digits = len(run) > 3 and not any(map(str.isdigit, run[-4:]))
            if no_digits or (token.text in "+-" and run[-2] not in "eE"):
                break
        return "".join(run)

    def stands_alone(self, length: int) -> bool:
        """Whether no letter touches a pasted number: 2e-3 is one, but 2e-2nε² has lost its exponent."""
        after = self.stack[-length] if length <= len(self.stack) else Token("+", 0)
        return self.pasted and (after.gap > 0 or not after.text[-1].isalpha() or after.text in JOINING)

    def letters(self, first: Token) -> None:
        run = [first]
        scripted = self.is_script
        while (
            self.stack and not (token := self.stack[-1]).gap and token.text.isalpha() and token.text.isascii()
        ):
            if scripted and not (self.pasted and self.done[-1].text == "_" and token.text.islower()):
                break
            run.append(self.stack.pop())
        text = "".join(token.text for token in run)
        if scripted or len(run) == 1:
            self.emit(SAME_LETTER.get(text, text), first, "letter")
            return
        if text == "log" and [t.text for t in self.stack[-2:]] == ["(", "2"] and not self.stack[-1].gap:
            text += self.stack.pop().text if self.pasted else ""
        following = self.stack[-1].text if self.stack else "+"
        applied = following not in JOINING and following not in CLOSERS
        start = 0
        named = text in QUANTITY_WORDS and following in ("(", "[")
        for word in [text] if named else words(text, self.pasted, applied):
            if word in CONNECTIVES:
                self.emit(word, run[start], "prose")
            else:
                self.word(word, run[start])
            start += len(word)

    def word(self, word: str, place: Token) -> None:
        if word in FUNCTION_WORDS and word not in GREEK:
            self.emit(FUNCTION_WORDS[word], place, "function", word)
        elif word in KEYWORDS or word == "oo":
            self.emit(SAME_SIGN.get(word, word), place)
        else:
            self.emit(SAME_LETTER.get(word, word), place, "letter")

    def command(self, token: Token, text: str) -> None:
        word = text[1:]
        if word in GREEK or word in SAME_LETTER:
            self.emit(SAME_LETTER.get(word, word), token, "letter", text if word in _VARIANTS else "")
        elif word in TEX_FUNCTIONS or word in TEX_OPERATORS:
            self.word(word, token)
        elif text in _REWRITERS:
            _REWRITERS[text](self, token._replace(text=text))
        elif text not in _SILENT:
            self.emit(text, token)

    def argument(self, command: Token) -> list[Token]:
        return take_argument(self.stack, command)

    def two_arguments(self, command: Token) -> None:
        r"""\frac12 becomes \frac{1}{2}."""
        self.emit(command.text, command)
        self.push(command, "{", self.argument(command), "}", "{", self.argument(command), "}")

    def switch(self, command: Token) -> None:
        r"""{\rm x} becomes {\mathrm{x}}."""
        self.push(command, _SWITCHES[command.text], "{", take_until(self.stack, "}", command), "}", "}")

    def stacked(self, command: Token) -> None:
        """What is set over or under a name or an operator is its script. On anything else it is a note."""
        note, main = self.argument(command), self.argument(command)
        annotated = any(SAME_SIGN.get(t.text, t.text) in (*JOINING, *_BRACES) for t in main)
        if command.text == r"\underset":
            self.push(command, main, *(() if annotated else ("_", "{", note, "}")))
        else:
            self.push(command, main, *(() if annotated or main[1:] else ("^", "{", note, "}")))

    def brace(self, command: Token) -> None:
        """A brace under or over a sum shows that it is one factor, if a product sign stands beside it."""
        inside = self.argument(command)
        if take(self.stack, "_") or take(self.stack, "^"):
            note = self.argument(command)
            if len(note) == 1 and note[0].text in _UPRIGHT:
                self.argument(command)
        if {r"\cdot", r"\times"} & {token.text for token in self.stack[-1:] + self.done[-1:]}:
            self.push(command, "(", inside, ")")
        elif inside and inside[0].text in ("+", "-") and self.done and self.done[-1].text not in JOINING:
            self.push(command, inside)
        else:
            self.push(command, "{", inside, "}")

    def struck(self, command: Token) -> None:
        r"""\not= and \not\in"""
        negated = r"\ne" if take(self.stack, "=") else r"\notin" if take(self.stack, r"\in") else command.text
        self.emit(negated, command)

    def row_break(self, command: Token) -> None:
        if _EXTRA_LEADING.match(spelled(self.stack[:-12:-1])):
            take_until(self.stack, "]", command)
        self.emit(command.text, command)

    def sized(self, size: Token) -> None:
        if not self.stack or take(self.stack, "."):
            return
        text = self.stack[-1].text
        if sided := _SIDED.get((_SIZES[size.text], SAME_SIGN.get(text, text))):
            self.emit(sided, self.stack.pop())

    def font(self, command: Token) -> None:
        take(self.stack, "*")
        self.upright(command, self.argument(command))

    def upright(self, command: Token, inside: list[Token]) -> None:
        """Upright type holds a name, a few words that the grammar knows, mathematics, or a remark."""
        text = spelled([t._replace(text=" ") if t.text in _SPACES else t for t in inside])
        keywords = text.rstrip(".,").split()
        if text and set(keywords) <= KEYWORDS and not self.in_script():
            for word in keywords:
                self.emit(word, command)
        elif self.upright_name(command, text, spaced=bool(inside and inside[0].gap)):
            return
        elif command.text.startswith((r"\math", r"\operatorname")) or not re.search("[A-Za-z(]", text):
            self.push(command, inside)
        elif "$" in text and (text[0] == "$" or keywords[0] in KEYWORDS):
            dollar = [token.text for token in inside].index("$")
            self.upright(command, inside[:dollar])
            self.push(command, inside[dollar:])
        else:
            self.emit(text, command, "prose")

    def upright_name(self, command: Token, text: str, spaced: bool) -> bool:
        """Emit the text as a name, if it is one. `spaced` says that a space opens it."""
        is_operator = command.text == r"\operatorname"
        name = re.sub(r"[- ]|\\_", "", text) if is_operator or " " not in text else text
        label = re.sub(r"[ .]", "", name)
        if text == "e" and command.text == r"\mathit":
            self.emit("`e`", command, "quoted")
        elif self.in_script() and WORD.fullmatch(label) and label not in FUNCTION_WORDS:
            self.emit(SAME_LETTER.get(label, label), command, "letter")
        elif not WORD.fullmatch(name) or self.is_remark(command, name, spaced):
            return False
        else:
            if is_operator and len(name) == 1 and self.stack and self.stack[-1].text == "(":
                self.emit(r"\mathop", command)
            self.word(name, command)
        return True

    def is_remark(self, command: Token, word: str, spaced: bool) -> bool:
        """Whether one word of text is English: it joins two formulas, or stands apart at the end of a row."""
        if not command.text.startswith((r"\text", r"\mbox")) or self.in_script():
            return False
        apart = self.gap == FAR or (spaced and word.islower())
        return word in CONNECTIVES or (apart and bool(self.done) and self.ends_row())

    def in_script(self) -> bool:
        last = [token.text for token in self.done[-2:]]
        return last[-1:] in (["_"], ["^"]) or last in (["_", "{"], ["^", "{"])

    def ends_row(self) -> bool:
        following = self.stack[-1].text if self.stack else r"\\"
        return following in (r"\\", r"\end") and self.done[-1].text not in JOINING

    def environment(self, command: Token) -> None:
        name, opens = spelled(self.argument(command)).rstrip("*"), command.text == r"\begin"
        if name in ("cases", "dcases"):
            self.cases += 1 if opens else -1
            self.emit(r"\cases" if opens else r"\endcases", command)
        elif name not in _DISPLAYS:
            raise Unreadable(f"the environment {name} does not hold a scalar formula.", command.at)
        elif opens and name.endswith("at"):
            self.argument(command)


# The commands that take more off the stack.
_REWRITERS: dict[str, Callable[[_Tokenizer, Token], None]] = {
    **dict.fromkeys((r"\frac", r"\binom"), _Tokenizer.two_arguments),
    **dict.fromkeys((r"\stackrel", r"\overset", r"\underset"), _Tokenizer.stacked),
    **dict.fromkeys((r"\begin", r"\end"), _Tokenizer.environment),
    **dict.fromkeys(_SIZES, _Tokenizer.sized),
    **dict.fromkeys(_UPRIGHT, _Tokenizer.font),
    **dict.fromkeys(_SWITCHES, _Tokenizer.switch),
    **dict.fromkeys(_BRACES, _Tokenizer.brace),
    r"\not": _Tokenizer.struck,
    r"\\": _Tokenizer.row_break,
}
