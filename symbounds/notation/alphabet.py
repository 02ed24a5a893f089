"""The letters, signs and words of mathematics, each with its spellings. Readers and printers share them."""

import re

from symbounds.core.formula import BigKind, Operator, OrderKind
from symbounds.core.functions import FUNCTIONS


def _table(text: str) -> dict[str, str]:
    words = text.split()
    return dict(zip(words[::2], words[1::2], strict=True))


GREEK = _table("""
    alpha α beta β gamma γ delta δ eps ε zeta ζ eta η theta θ vartheta ϑ iota ι kappa κ lambda λ mu μ
    nu ν xi ξ pi π varpi ϖ rho ρ varrho ϱ sigma σ varsigma ς tau τ upsilon υ phi φ chi χ psi ψ omega ω
    Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Upsilon Υ Phi Φ Psi Ψ Omega Ω ell ℓ
""")
SAME_LETTER = _table("epsilon eps varepsilon eps varphi phi lam lambda lamda lambda")
ACCENTS = _table("\\hat \u0302 \\bar \u0304 \\tilde \u0303 \\dot \u0307 \\ddot \u0308 \\check \u030c")
ACCENTS |= _table("\\vec \u20d7 \\underline \u0332 \\breve \u0306")
FONTS = _table(r"\mathcal SCRIPT \mathbb DOUBLE-STRUCK \mathbf BOLD \mathfrak FRAKTUR")
SUPERSCRIPTS = dict(
    zip("0123456789+-()abcdefghijklmnoprstuvwxyzT", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀ", strict=True)
)
SUBSCRIPTS = dict(zip("0123456789+-=aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True))

# Commands with no argument, and the character that each prints.
SIGNS = _table(r"""
    \le ≤ \ge ≥ \ne ≠ \lesssim ≲ \gtrsim ≳ \asymp ≍ \in ∈ \notin ∉ \to → \forall ∀ \exists ∃ \infty ∞
    \cdot · \times × \vee ∨ \wedge ∧ \sum ∑ \prod ∏ \int ∫ \lfloor ⌊ \rfloor ⌋ \lceil ⌈ \rceil ⌉
    \langle ⟨ \rangle ⟩ \| ‖ \mid ∣ \nabla ∇ \partial ∂ \top ⊤ \perp ⊥ \dagger † \sim ∼ \approx ≈
    \cup ∪ \cap ∩ \bigcup ⋃ \bigcap ⋂ \setminus ∖ \subset ⊂ \subseteq ⊆ \supset ⊃ \supseteq ⊇
    \emptyset ∅ \circ ∘ \otimes ⊗ \oplus ⊕ \odot ⊙ \pm ± \mp ∓ \dots … \neg ¬ \ll ≪ \gg ≫ \propto ∝
    \succeq ⪰ \preceq ⪯ \succ ≻ \prec ≺ \mapsto ↦ \implies ⇒ \iff ⇔ \triangle △ \bullet •
""")
RELATIONS: dict[str, Operator] = {r"\le": "<=", r"\ge": ">=", "<": "<", ">": ">", "=": "==", r"\ne": "!="}
ORDERS: dict[str, OrderKind] = {r"\lesssim": "O", r"\gtrsim": "Omega", r"\asymp": "Theta"}
BIG_OPERATORS: dict[str, BigKind] = {r"\sum": "sum", r"\prod": "product", r"\int": "integral"}
BRACKETS = _table(r"( ) [ ] { } \{ \} \lvert \rvert \lVert \rVert \lfloor \rfloor \lceil \rceil")
BRACKETS |= _table(r"\langle \rangle \cases \endcases")
CLOSERS = set(BRACKETS.values())

# The signs that need a formula after them.
JOINING = {*RELATIONS, *ORDERS, "+", "-", "/", "*", r"\cdot", r"\times", r"\approx", r"\sim", r"\ll", r"\gg"}

# Each line has the usual spelling of a sign, then its others.
SAME_SIGN = {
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
        ( \lparen
        ) \rparen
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


# Each word for a function, and its name in the table of functions or in the grammar.
FUNCTION_WORDS = {name: name for name in FUNCTIONS if name.isalpha()} | _table("""
    ln log Log log Exp exp lg log2 log2 log2 log10 log10 log1p log1p expm1 expm1 Max max Min min Abs abs
    sgn sign ceil ceiling Gamma gamma lgamma loggamma binom binomial comb binomial arcsin asin
    arccos acos arctan atan arcsinh asinh arsinh asinh arccosh acosh arcosh acosh arctanh atanh
    artanh atanh cot cot coth coth sec sec csc csc sech sech sqrt sqrt cbrt cbrt root root pow pow
    Rational Rational LambertW LambertW lambertw LambertW Sum sum sum sum Product product prod product
    Integral integral Piecewise Piecewise
""")
TEX_FUNCTIONS = {"exp", "ln", "log", "lg", "max", "min", "sin", "cos", "tan", "cot", "sec", "csc"}
TEX_FUNCTIONS |= {"sinh", "cosh", "tanh", "coth", "arcsin", "arccos", "arctan"}
TEX_OPERATORS = {"det", "dim", "deg", "gcd", "ker", "sup", "inf", "lim", "limsup", "liminf", "arg", "Pr"}
EXTREMA = {"max", "min", "sup", "inf", "lim", "limsup", "liminf", "arg", "argmin", "argmax"}
# Words that are one name even where letters side by side are a product.
QUANTITY_WORDS = {"KL", "TV", "VC", "VCdim", "Pdim", "Var", "Cov", "Pr", "tr", "det", "dim", "rank", "OPT"}
KEYWORDS = {"and", "in", "for", "all", "every", "each", "any", "if", "else", "otherwise", "is", "forall"}
KEYWORDS |= {"whole", "integer", "integers", "real", "positive", "nonnegative", "negative"}
# English that may stand between formulas. The grammar has no rule for it, and it is never a factor.
CONNECTIVES = {"or", "not", "when", "whenever", "where", "with", "then", "implies", "iff", "unless", "such"}
CONNECTIVES |= {"provided", "given", "assuming", "since", "over", "times", "plus", "minus", "squared"}

VECTORS = "uvwxyzAUVWX"  # the letters on which a raised T is taken for a transpose
WORD = re.compile(r"[A-Za-z][A-Za-z0-9]*")


def letter_command(word: str) -> str:
    """The LaTeX of a letter or a word."""
    if word in GREEK:
        return r"\epsilon" if word == "eps" else "\\" + word
    return word if len(word) == 1 else rf"\mathrm{{{word}}}"


def glue(pieces: list[str]) -> str:
    """Join LaTeX, with a space only where a command would run into a letter."""
    text = ""
    for piece in pieces:
        text += " " + piece if piece[:1].isalpha() and re.search(r"\\[A-Za-z]+$", text[-24:]) else piece
    return text
