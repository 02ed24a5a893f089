"""Floor 1: text, LaTeX and SymPy in; readable formulas out.

Reading starts in `read`. Text first becomes tokens of one vocabulary (`alphabet`):

    plain_text   where a run of letters is one name
    tokens       LaTeX and pasted Unicode, after `source`, `macros` and `characters`
    rows         the lines of a display, joined into chains

One recursive-descent parser then reads the tokens. It is written in layers, each a subclass of the
one before, so that a file holds one part of the grammar:

    cursor       the place, the guards, and the record of ambiguities
    lookahead    questions about the tokens to come
    names        letters with their fonts, accents and scripts
    opaque       values of unknown functions, expectations, norms and the like
    calls        the known functions, with brackets or without
    operators    sums, products, integrals and extrema
    cases        definitions by cases
    powers       exponents, roots and factorials
    grammar      sums, products and quotients of all these
    assumptions  domains
    statements   claims, values and limits

Writing starts in `text` and `latex`, which share `layout` and `spelling`; `display` shows whole
results. `sympy_bridge` builds SymPy objects, with `sympy_inert`, and `sympy_reader` reads them.
"""
