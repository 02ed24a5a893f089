"""Floor 3: proofs and counterexamples.

Each job has one module as its way in, and a subpackage for its methods:

    domains   where a claim is made     ranges/
    prover    proofs                    search/, checker/
    refute    counterexamples           counterexamples/
    order     uniform big-O             bigo/
    best      best constants            sharpness/

`check` puts them together, and gives a `verdict`.
"""
