"""What stands behind `Derivation`: from the author's calls to blocks that are free of any format.

blocks, places        what a document is made of, and the line of the author's file that made each part
prose                 the author's text, read
sentences, phrases    English grammar, and the wording of hypotheses
scope, setting        what may be used at one point of the document, and within one claim
verdicts              the check of a claim in a scope
draft, account        the document so far, and the record of what it cites and what was checked
steps, chains, errata definitions, premises and claims; chains of relations; claims shown false
statement, wording    a lemma or theorem with its proof, and the choice of how to word it
bounds, thresholds, optima, rates   the wording of each kind of result; `citing` refers to earlier ones
quantities, tables, graphs          numbers
"""
