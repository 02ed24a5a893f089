r"""From text to the tokens of the grammar: numbers, letters, functions and signs.

Plain text, LaTeX and pasted Unicode all arrive at one vocabulary. What only adjusts the look of a
formula (\left, \displaystyle, &, a remark at the end of a row) is dropped here, and each sign gets
one spelling. The notations differ mainly in what a run of letters is: one name in plain text, and
a product in the other two.
"""

import re
from typing import Literal, TypeAlias

from symbounds.notation.alphabet import (
    BRACKETS,
    CLOSERS,
    FUNCTION_WORDS,
    GREEK,
    KEYWORDS,
    ORDERS,
    QUANTITY_WORDS,
    RELATIONS,
    SAME_LETTER,
    TEX_FUNCTIONS,
    TEX_OPERATORS,
    WORD,
)
from symbounds.notation.characters import as_latex
from symbounds.notation.source import APART, FAR, Token, Unreadable, spelled, take, take_argument, take_until

Notation: TypeAlias = Literal["plain", "latex", "unicode"]

_SAME = {
    variant: usual
    for usual, *variants in map(str.split, r"""
        \le \leq \leqslant \leqq <=
        \ge \geq \geqslant \geqq >=
        \ne \neq !=
        = == := =: \coloneqq \eqqcolon \triangleq \equiv \doteq \coloneq
        < \lt
        > \gt
        \lesssim \lessapprox <~
        \gtrsim \gtrapprox >~
        ^ **
        * \ast \star
        / \div \slash
        \to \rightarrow \longrightarrow \downarrow \searrow \uparrow \nearrow ->
        \implies \Rightarrow \Longrightarrow =>
        \iff \Leftrightarrow \Longleftrightarrow
        | \vert
        \| \Vert \parallel
        \{ \lbrace
        \} \rbrace
        [ \lbrack
        ] \rbrack
        { \bgroup
        } \egroup
        : \colon
        \% %
        \vee \lor
        \wedge \land
        \top \intercal
        \dots \ldots \cdots \dotsc \dotsb ...
        \emptyset \varnothing
        \frac \dfrac \tfrac \cfrac \nicefrac \sfrac
        \binom \dbinom \tbinom
        \hat \widehat
        \tilde \widetilde
        \bar \overline
        \mathcal \mathscr
        \mathbf \boldsymbol \bm \pmb \textbf
        \mathbb \mathbbm \mathds \Bbb
        \infty oo inf infinity Infinity
        \\ \cr \newline
    """.strip().splitlines())
    for variant in variants
}  # fmt: skip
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
_UPRIGHT = {r"\text", r"\textrm", r"\textnormal", r"\textup", r"\textit", r"\textsf", r"\textsc", r"\texttt"}
_UPRIGHT |= {r"\mbox", r"\hbox", r"\mathrm", r"\mathsf", r"\mathit", r"\mathtt", r"\operatorname", r"\emph"}
_SWITCHES = {r"\rm": r"\mathrm", r"\it": r"\mathit", r"\sf": r"\mathsf", r"\cal": r"\mathcal", r"\bf": r"\bm"}
_DISPLAYS = {"equation", "align", "aligned", "eqnarray", "gather", "gathered", "multline", "multlined"}
_DISPLAYS |= {"split", "displaymath", "math", "flalign", "alignat", "alignedat", "subequations", "dmath"}
_JOINING = {*RELATIONS, *ORDERS, "+", "-", "/", "*", r"\cdot", r"\times", r"\approx", r"\sim", r"\ll", r"\gg"}
_CONDITION = re.compile(
    r"\W*(for|if|when|whenever|where|with|provided|assuming|as|unless|w\.?h?\.?p)\b", re.I
)
_RUN_IN = re.compile(r"(sqrt|log|exp|max|min|ln$)")
_PLAIN = re.compile(
    r"""(\s*)(?:(?P<number>(?:[0-9]+(?:_[0-9]{3})*(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |(?P<letter>[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)*)|(?P<quoted>`[^`]*`)
    |(?P<sign>\*\*|[<>=!:]=|->|=>|[<>]~|\.\.\.?|\S))""",
    re.VERBOSE,
)
_NUMBER = re.compile(r"(?:[0-9]+(?:(?:\{,\}|\\,)[0-9]{3}(?![0-9]))*(?:\.[0-9]+)?|\.[0-9]+)(e[-+]?[0-9]+)?")
_DECORATIONS = {"hat": r"\hat", "bar": r"\bar", "tilde": r"\tilde"}


def notation_of(text: str) -> Notation:
    outside = re.sub(r"`[^`]*`", "", text)
    if "\\" in outside or "$" in outside:
        return "latex"
    return "plain" if "".join(outside.split()).isascii() else "unicode"


def plain_tokens(text: str) -> list[Token]:
    tokens: list[Token] = []
    for match in _PLAIN.finditer(text.rstrip()):
        kind = match.lastgroup or ""
        word, at, gap = match[kind], match.start(kind), FAR if "\n" in match[1] else int(bool(match[1]))
        if kind == "sign" or word in _SAME:
            word = {"{": r"\{", "}": r"\}"}.get(word) or _SAME.get(word, word)
            tokens.append(Token(word, at, gap))
        elif kind == "letter":
            tokens += _identifier(
                word, at, gap, called=text[match.end() : match.end() + 9].lstrip()[:1] == "("
            )
        else:
            tokens.append(Token(word.replace("_", "") if kind == "number" else word, at, gap, kind))
    return _tidy(tokens)


def _identifier(word: str, at: int, gap: int, called: bool) -> list[Token]:
    """A word of plain text. c1 and c_1 are both c with a subscript, and p_hat has an accent."""
    head, _, tail = word.partition("_")
    if head in FUNCTION_WORDS and (called or head in TEX_FUNCTIONS):
        first = Token(FUNCTION_WORDS[head], at, gap, "function")
    elif word in KEYWORDS:
        return [Token(word, at, gap)]
    else:
        stem = head.rstrip("0123456789")
        if not tail and (len(stem) == 1 or stem in GREEK or stem in SAME_LETTER):
            head, tail = stem, head[len(stem) :]
        first = Token(SAME_LETTER.get(head, head), at, gap, "letter", word)
    if not tail:
        return [first]
    if tail in _DECORATIONS:
        return [Token(_DECORATIONS[tail], at, gap), first]
    if tail == "star":
        return [first, Token("^", at), Token("*", at)]
    kind = "number" if tail.isdigit() and (tail == "0" or tail[0] != "0") else "letter"
    return [first, Token("_", at), Token(SAME_LETTER.get(tail, tail), at, 0, kind)]


def words(run: str, pasted: bool, applied: bool = True) -> list[str]:
    """Split a run of Latin letters into its factors: Bn is B and n, but nlog is n and log."""
    if len(run) == 1:
        return [run]
    letter = (run in GREEK or run in SAME_LETTER) and (pasted or len(run) > 2)
    function = run in FUNCTION_WORDS and (applied or run != "ln")
    if letter or function or (pasted and (run in KEYWORDS or run in QUANTITY_WORDS or run == "oo")):
        return [run]
    parts = _RUN_IN.split(run) if applied or "ln" not in run else [run]
    if len(parts) == 1 and pasted and re.fullmatch(r"[A-Za-z][a-z]{3,}", run) and re.search("[aiou]", run):
        return [run]
    return [piece for n, part in enumerate(parts) for piece in ([part] if n % 2 else part)]


def latex_tokens(expanded: list[Token], pasted: bool = False) -> list[Token]:
    """Sort the tokens of LaTeX whose macros are already expanded."""
    if not all(token.text.isascii() for token in expanded):
        expanded = as_latex(expanded)
    return _tidy(_Sorter(expanded, pasted).run())


class _Sorter:
    def __init__(self, tokens: list[Token], pasted: bool) -> None:
        self.stack, self.pasted = tokens[::-1], pasted
        self.sorted: list[Token] = []
        self.gap = 0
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
                self.command(token, _SAME.get(text, text))
            elif text[0] == "`" and len(text) > 1:
                self.emit(text, token, "quoted")
            elif text != "$":
                self.sign(token)
        return self.sorted

    def emit(self, text: str, place: Token, kind: str = "", spelling: str = "") -> None:
        self.sorted.append(Token(text, place.at, self.gap, kind, spelling))
        self.gap = 0

    def push(self, place: Token, *pieces: str | list[Token]) -> None:
        for piece in reversed(pieces):
            self.stack += [Token(piece, place.at)] if isinstance(piece, str) else reversed(piece)

    def sign(self, token: Token) -> None:
        text, following = token.text, self.stack[-1] if self.stack else token
        if self.stack and not following.gap and text + following.text in _SAME:
            text += self.stack.pop().text if text != "!" or token.gap else ""
        if text == "}" and self.sorted and self.sorted[-1].text == "{":  # an empty group, or an empty script
            self.sorted.pop()
            if self.sorted and self.sorted[-1].text in ("^", "_"):
                self.sorted.pop()
        else:
            self.emit(_SAME.get(text, text), token)

    def number(self, first: Token) -> None:
        run = [first.text]
        while len(run) <= len(self.stack):
            token = self.stack[-len(run)]
            if (token.gap and run[-1] != r"\,") or (
                token.text not in "0123456789.e+-{,}" and token.text != r"\,"
            ):
                break
            run.append(token.text)
            if len(run) > 3 and not any(map(str.isdigit, run[-4:])):
                break
            if token.text in "+-" and run[-2] != "e":
                break
        text = "".join(run)
        if not (match := _NUMBER.match(text)):
            dots = len(text) - len(text.lstrip("."))
            found = "." * min(dots, 3)
        elif match[1] and not (self.pasted or text.startswith("1e") or "." in match[0]):
            found = text[: match.start(1)]
        else:
            found = match[0]
        del self.stack[len(self.stack) - len(found.replace(r"\,", ",")) + 1 :]
        self.emit(re.sub(r"\{,\}|\\,", "", _SAME.get(found, found)), first, "number" if match else "")

    def letters(self, first: Token) -> None:
        run = [first]
        scripted = bool(self.sorted) and self.sorted[-1].text in ("_", "^")
        while (
            self.stack and not (token := self.stack[-1]).gap and token.text.isalpha() and token.text.isascii()
        ):
            if scripted and not (self.pasted and self.sorted[-1].text == "_" and token.text.islower()):
                break
            run.append(self.stack.pop())
        text = "".join(token.text for token in run)
        if scripted or len(run) == 1:
            self.emit(SAME_LETTER.get(text, text), first, "letter")
            return
        if text == "log" and [t.text for t in self.stack[-2:]] == ["(", "2"] and not self.stack[-1].gap:
            text += self.stack.pop().text if self.pasted else ""
        following = self.stack[-1].text if self.stack else "+"
        applied = following not in _JOINING and following not in CLOSERS
        start = 0
        named = text in QUANTITY_WORDS and following in ("(", "[")
        for word in [text] if named else words(text, self.pasted, applied):
            self.word(word, run[start])
            start += len(word)

    def word(self, word: str, place: Token) -> None:
        if word in FUNCTION_WORDS and word not in GREEK:
            self.emit(FUNCTION_WORDS[word], place, "function", word)
        elif word in KEYWORDS or word == "oo":
            self.emit(_SAME.get(word, word), place)
        else:
            self.emit(SAME_LETTER.get(word, word), place, "letter")

    def command(self, token: Token, text: str) -> None:
        stack, word = self.stack, text[1:]
        if word in GREEK or word in SAME_LETTER:
            self.emit(SAME_LETTER.get(word, word), token, "letter", text if word in _VARIANTS else "")
        elif text in (r"\frac", r"\binom"):
            self.emit(text, token)
            self.push(token, "{", take_argument(stack, token), "}", "{", take_argument(stack, token), "}")
        elif text in _SIZES:
            self.sized(token)
        elif word in TEX_FUNCTIONS or word in TEX_OPERATORS:
            self.word(word, token)
        elif text in _UPRIGHT:
            take(stack, "*")
            self.upright(token, take_argument(stack, token))
        elif text in _SWITCHES:
            self.push(token, _SWITCHES[text], "{", take_until(stack, "}", token), "}", "}")
        elif text in (r"\stackrel", r"\overset", r"\underset"):
            note, main = take_argument(stack, token), take_argument(stack, token)
            limit = text == r"\underset" and _SAME.get(spelled(main), spelled(main)) not in _JOINING
            self.push(token, main, *(("_", "{", note, "}") if limit else ()))
        elif text in (r"\underbrace", r"\overbrace"):
            inside = take_argument(stack, token)
            if take(stack, "_") or take(stack, "^"):
                note = take_argument(stack, token)
                if note and note[0].text in _UPRIGHT and len(note) == 1:
                    take_argument(stack, token)
            self.push(token, "{", inside, "}")
        elif text in (r"\begin", r"\end"):
            self.environment(token, spelled(take_argument(stack, token)).rstrip("*"))
        elif text == r"\not" and stack and stack[-1].text in ("=", r"\in"):
            self.emit(r"\ne" if stack.pop().text == "=" else r"\notin", token)
        elif text == r"\\":
            if len(stack) > 1 and stack[-1].text == "[" and stack[-2].text in "-.0123456789":
                take_until(stack, "]", token)
            self.emit(text, token)
        elif text not in _SILENT:
            self.emit(text, token)

    def sized(self, size: Token) -> None:
        if not self.stack or take(self.stack, "."):
            return
        text = self.stack[-1].text
        if sided := _SIDED.get((_SIZES[size.text], _SAME.get(text, text))):
            self.emit(sided, self.stack.pop())

    def upright(self, command: Token, inside: list[Token]) -> None:
        """Upright type holds a name, a few words that the grammar knows, or a remark."""
        text = spelled([t._replace(text=" ") if t.text in _SPACES else t for t in inside])
        joined = (
            re.sub(r"[- ]|\\_", "", text) if command.text == r"\operatorname" or " " not in text else text
        )
        last = [token.text for token in self.sorted[-2:]]
        scripted = last[-1:] in (["_"], ["^"]) or last in (["_", "{"], ["^", "{"])
        spaced = self.gap == FAR or (bool(inside) and inside[0].gap and text.islower())
        remark = spaced and not scripted and command.text.startswith((r"\text", r"\mbox"))
        if text and set(text.rstrip(".,").split()) <= KEYWORDS and not scripted:
            for word in text.rstrip(".,").split():
                self.emit(word, command)
        elif text == "e" and command.text == r"\mathit":
            self.emit("`e`", command, "quoted")
        elif (
            scripted and WORD.fullmatch(label := re.sub(r"[ .]", "", joined)) and label not in FUNCTION_WORDS
        ):
            self.emit(SAME_LETTER.get(label, label), command, "letter")
        elif WORD.fullmatch(joined) and not (remark and self.sorted and self.ends_row()):
            self.word(joined, command)
        elif command.text.startswith((r"\math", r"\operatorname")) or not re.search("[A-Za-z]|[(]", text):
            self.push(command, inside)
        elif (word := inside[0].text) == "$" or ("$" in text and text.split()[0] in KEYWORDS):
            opening = inside[: [token.text for token in inside].index("$")]
            if word != "$":
                self.upright(command, opening)
            self.push(command, inside[len(opening) :])
        else:
            self.emit(text, command, "prose")

    def ends_row(self) -> bool:
        following = self.stack[-1].text if self.stack else r"\\"
        return following in (r"\\", r"\end") and self.sorted[-1].text not in _JOINING

    def environment(self, command: Token, name: str) -> None:
        opens = command.text == r"\begin"
        if name in ("cases", "dcases"):
            self.cases += 1 if opens else -1
            self.emit(r"\cases" if opens else r"\endcases", command)
        elif name not in _DISPLAYS:
            raise Unreadable(f"the environment {name} does not hold a scalar formula.", command.at)
        elif opens and name.endswith("at"):
            take_argument(self.stack, command)


_VARIANTS = {"epsilon", "varepsilon", "phi", "varphi"}


def _tidy(tokens: list[Token]) -> list[Token]:
    """Drop the punctuation and remarks that end each row, and the row breaks inside a chain or a side."""
    kept: list[Token] = []
    cases = depth = 0
    for token in [*tokens, Token(r"\\", tokens[-1].at if tokens else 0)]:
        text, last = token.text, kept[-1].text if kept else ""
        cases += (text == r"\cases") - (text == r"\endcases")
        depth += (text in BRACKETS) - (text in CLOSERS)
        if text in (r"\\", r"\endcases"):
            while kept and (kept[-1].text in (".", ",", ";", r"\\") or _is_remark(kept[-1])):
                kept.pop()
            if text == r"\\" and (not kept or kept[-1].text in _JOINING):
                continue
        elif (text in _JOINING and last == r"\\" and not cases) or (text == "=" and last == ":"):
            kept.pop()
        elif last == "," and _are_thousands([*kept[-2:], token], listing=depth != 0):
            kept[-2:] = [kept[-2]._replace(text=kept[-2].text + text)]
            continue
        kept.append(token)
    return kept[:-1] if kept and kept[-1].text == r"\\" else kept


def _are_thousands(tokens: list[Token], listing: bool) -> bool:
    """Whether 10,000 is one number. Where a list could stand, 1,500 is two."""
    match = re.fullmatch(r"[1-9][0-9]*,([0-9])[0-9]{2}", spelled(tokens))
    return match is not None and (match[1] == "0" or not listing)


def _is_remark(token: Token) -> bool:
    """Whether prose gives a reason. If it may be a condition or a factor it is kept, and so refused."""
    aside = token.gap == FAR or re.match(r"[(\[]|(by|since|because|using|from)\b", token.text)
    return token.kind == "prose" and bool(aside) and not _CONDITION.match(token.text)
