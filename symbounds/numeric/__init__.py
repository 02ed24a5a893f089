"""Floor 2: certified numbers.

`program` compiles a formula once, to run in any of these arithmetics:

    balls, rationals    a value, enclosed or exact; `sums` completes both with sums and integrals
    interval            the range on a box
    slopes, taylor      derivatives on an interval of any length, and to high order on a short one
    tails, scales       the behaviour all the way to infinity; `stirling` sharpens it
    analytic            complex balls, for the error of quadrature; a `shield` guards its callbacks
    floats, rewriting   quick and uncertified

On them rest the answers:

    certified, ties     signs and digits at one point
    evaluate            the public function, with the `hypotheses` of a bound, and `arrays`
    threshold, roots    where an inequality in one unknown holds
    minimum             the global minimum; these two search a `curve` over a `span`
"""
