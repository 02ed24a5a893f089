r"""From LaTeX and pasted Unicode to the tokens of the grammar: numbers, letters, functions and signs.

Plain text, LaTeX and pasted Unicode all arrive at one vocabulary. What only adjusts the look of a
formula (\left, \displaystyle, &, a remark at the end of a row) is dropped here, and each sign gets
one spelling. The notations differ mainly in what a run of letters is: one name in plain text, and
a product in the other two.
"""

import re
from typing import Literal, TypeAlias

from symbounds.notation.alphabet import (
    CLOSERS,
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
from symbounds.notation.source import APART, FAR, Token, Unreadable, spelled, take, take_argument, take_until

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
_UPRIGHT = {r"\text", r"\textrm", r"\textnormal", r"\textup", r"\textit", r"\textsf", r"\textsc", r"\texttt"}
_UPRIGHT |= {r"\mbox", r"\hbox", r"\mathrm", r"\mathsf", r"\mathit", r"\mathtt", r"\operatorname", r"\emph"}
_SWITCHES = {r"\rm": r"\mathrm", r"\it": r"\mathit", r"\sf": r"\mathsf", r"\cal": r"\mathcal", r"\bf": r"\bm"}
_DISPLAYS = {"equation", "align", "aligned", "eqnarray", "gather", "gathered", "multline", "multlined"}
_DISPLAYS |= {"split", "displaymath", "math", "flalign", "alignat", "alignedat", "subequations", "dmath"}
_RUN_IN = re.compile(r"(sqrt|log|exp|max|min|ln$)")
_VARIANTS = {"epsilon", "varepsilon", "phi", "varphi"}
_EXTRA_LEADING = re.compile(r"\[ ?-?[0-9.]+ ?(pt|em|ex|mm|cm|in) ?\]")
_NUMBER = re.compile(r"(?:[0-9]+(?:(?:\{,\}|\\,)[0-9]{3}(?![0-9]))*(?:\.[0-9]+)?|\.[0-9]+)(e[-+]?[0-9]+)?")


def notation_of(text: str) -> Notation:
    outside = re.sub(r"`[^`]*`", "", text)
    if "\\" in outside or "$" in outside:
        return "latex"
    return "plain" if "".join(outside.split()).isascii() else "unicode"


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
    return tidy(_Sorter(expanded, pasted).run())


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
                self.command(token, SAME_SIGN.get(text, text))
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
        if self.stack and not following.gap and text + following.text in SAME_SIGN:
            text += self.stack.pop().text if text != "!" or token.gap else ""
        if text == "}" and self.sorted and self.sorted[-1].text == "{":  # an empty group, or an empty script
            self.sorted.pop()
            if self.sorted and self.sorted[-1].text in ("^", "_"):
                self.sorted.pop()
        else:
            self.emit(SAME_SIGN.get(text, text), token)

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
        elif match[1] and not (text.startswith("1e") or "." in match[0] or self.stands_alone(len(match[0]))):
            found = text[: match.start(1)]
        else:
            found = match[0]
        del self.stack[len(self.stack) - len(found.replace(r"\,", ",")) + 1 :]
        self.emit(re.sub(r"\{,\}|\\,", "", SAME_SIGN.get(found, found)), first, "number" if match else "")

    def stands_alone(self, length: int) -> bool:
        """Whether no letter touches a pasted number: 2e-3 is one, but 2e-2nε² has lost its exponent."""
        after = self.stack[-length] if length <= len(self.stack) else Token("+", 0)
        return self.pasted and (after.gap > 0 or not after.text[-1].isalpha() or after.text in JOINING)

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
        applied = following not in JOINING and following not in CLOSERS
        start = 0
        named = text in QUANTITY_WORDS and following in ("(", "[")
        for word in [text] if named else words(text, self.pasted, applied):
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
            limit = text == r"\underset" and SAME_SIGN.get(spelled(main), spelled(main)) not in JOINING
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
            if _EXTRA_LEADING.match(spelled(stack[:-12:-1])):
                take_until(stack, "]", token)
            self.emit(text, token)
        elif text not in _SILENT:
            self.emit(text, token)

    def sized(self, size: Token) -> None:
        if not self.stack or take(self.stack, "."):
            return
        text = self.stack[-1].text
        if sided := _SIDED.get((_SIZES[size.text], SAME_SIGN.get(text, text))):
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
            called = bool(self.stack) and self.stack[-1].text == "("
            if command.text == r"\operatorname" and len(joined) == 1 and called:
                self.emit(r"\mathop", command)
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
        return following in (r"\\", r"\end") and self.sorted[-1].text not in JOINING

    def environment(self, command: Token, name: str) -> None:
        opens = command.text == r"\begin"
        if name in ("cases", "dcases"):
            self.cases += 1 if opens else -1
            self.emit(r"\cases" if opens else r"\endcases", command)
        elif name not in _DISPLAYS:
            raise Unreadable(f"the environment {name} does not hold a scalar formula.", command.at)
        elif opens and name.endswith("at"):
            take_argument(self.stack, command)
