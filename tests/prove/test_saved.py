"""Saved proofs: old ones still verify, and no damaged or forged one passes for a false claim."""

import json
import random
from pathlib import Path

import pytest

import symbounds as sb
from symbounds.core.domain import Statement
from symbounds.core.errors import BadInput, Undecided, tentatively
from symbounds.core.formula import ONE, Big, Name, call, equal
from symbounds.notation.read import read_domain, read_relation
from symbounds.prove.checker.goal import Rejected
from symbounds.prove.checker.replay import RULES
from symbounds.prove.proof import Proof
from symbounds.prove.prover import plausible, prove
from symbounds.prove.refute import refute
from symbounds.prove.saved import accept

FILES = sorted((Path(__file__).parent / "proofs").glob("*.json"))
EDITS = 100
each_file = pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)


def stored(name):
    return json.loads(FILES[0].with_stem(name).read_text())


@each_file
def test_a_proof_saved_in_version_1_still_verifies(path):
    """These files stand for those that users hold. If one fails, the format needs a new version."""
    assert sb.verify(path)
    assert sb.verify(accept(path).json())


def test_the_saved_proofs_use_every_rule():
    entries = [entry for path in FILES for entry in stored(path.stem)["table"]]
    assert {entry[1] for entry in entries if entry[0] == "inference"} == set(RULES)


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("log(1 + 0.05*x) <= 0.05*x", "x >= 0"),
        ("exp(x) >= 1 + x", "x in R"),
        (r"\|w\|_2^2 + \hat{R}(h)^2 + \varepsilon_{t+1}^2 \ge \sum_{s=1}^T -g_{s}^2", "T in N"),
        ("Piecewise((x, x > 0), (1, True)) > 0", None),
    ],
)
def test_a_proof_survives_saving(claim, assume):
    proof = sb.check(claim, assume).proof
    read = accept(json.dumps(proof.json()))
    assert (read.statements, str(read)) == (proof.statements, str(proof))


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("log(1 + x) < x", "x > -1"),
        ("log(1 + x) >= x", "x > -1"),
        ("log(1 + x) <= x", "x >= -1"),
        ("log(1 + x) <= x", None),
        ("log(1 + x) <= 0.999*x", "x > -1"),
    ],
)
def test_a_proof_does_not_serve_for_a_false_neighbour(claim, assume):
    ((_, inferences),) = sb.check("log(1 + x) <= x", "x > -1").proof.parts
    forged = Proof(((Statement(read_relation(claim), read_domain(assume)), inferences),))
    assert not sb.verify(forged)
    assert not sb.verify(forged.json())


@pytest.mark.parametrize("text", ["g_t", "t"])
def test_a_constant_cannot_pose_as_a_term_that_varies(text):
    t, n = Name("t"), Name("n")
    constant = Name(text, (n,) if text == "t" else ())
    claim = equal(Big("sum", constant, t, ONE, n), call("max", n, 0) * constant)
    with pytest.raises(Rejected, match="is not stored as it reads"):
        accept(prove(claim, read_domain("n in Z")).json())


JUNK = [None, True, False, 0, -1, 1, 2, 4, 6, 7, 10**30, 0.5, "", "#1", "oo", "0x0", [], [-1], [10**6], {}]
NUMERALS = ["0x0", "0x1", "-0x1", "0x2", "0x3", "0x3e8", hex(2**200)]


def tampered(document, rng):
    """One field is changed: mostly to another of its kind, so that the file can still be read."""
    table = document["table"]
    k = rng.randrange(len(table))
    entry = table[k]
    place = rng.randrange(len(entry))
    old = entry[place]
    if rng.random() < 0.2:
        entry[place : place + 1] = rng.choice([[], [old, old], *([junk] for junk in JUNK)])
    elif isinstance(old, list):
        like = [j for j in range(k) if table[j][0].istitle() == table[old[0]][0].istitle()]
        entry[place] = [rng.choice(like)]
    elif entry[0] == "rational" and place:
        entry[place] = rng.choice(NUMERALS)
    elif entry[0] == "Relation" and place:
        entry[place] = rng.choice(["<", "<=", ">", ">=", "==", "!="])
    else:
        entry[place] = rng.choice([x for other in table for x in other if type(x) is type(old)])
    return document


@each_file
def test_a_tampered_proof_is_rejected_unless_it_still_proves_a_truth(path):
    rng, rejected, true = random.Random(path.stem), 0, set(accept(path).statements)
    for _ in range(EDITS):
        try:
            proof = accept(tampered(stored(path.stem), rng))
        except Rejected:
            rejected += 1
            continue
        assert str(proof)
        for statement in set(proof.statements) - true:
            assert plausible(statement.claim, statement.domain), statement
            with tentatively():
                assert refute(statement.claim, statement.domain, thorough=False) is None, statement
            true.add(statement)
    assert rejected > EDITS // 3


@pytest.mark.parametrize("key", ["parts", "table"])
@pytest.mark.parametrize("junk", [*JUNK, [[]], [[[0], [0]]], [["list", [0]]], ["ab"]], ids=repr)
def test_a_damaged_outline_is_rejected(key, junk):
    assert not sb.verify(stored("jordan") | {key: junk})


@pytest.mark.parametrize(
    "entries",
    [
        [["list"], *(["list", [k], [k]] for k in range(100))],
        [["rational", "f" * 5_000_000, "7" * 5_000_000]],
        [["list"], ["Name", "x" * 1_000_000, [0]], ["list", [1], [1], [1]]],
    ],
    ids=["doubling", "long number", "long name"],
)
def test_a_file_that_would_swell_is_rejected(entries):
    with pytest.raises(Rejected, match=r"too (large|long)"):
        accept(stored("jordan") | {"table": entries})


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("{", "cannot read a proof"),
        ('{"a":' * 100_000, "cannot read a proof"),
        ("no such file.json", "cannot read a proof"),
        (None, "holds no proof"),
        ({"proof": None}, "holds no proof"),
        ({"format": "symbounds proof", "version": 2}, "Upgrade symbounds"),
    ],
    ids=["cut short", "deep", "missing", "none", "unproved", "newer"],
)
def test_what_is_not_a_proof_is_refused_with_a_reason(source, message):
    with pytest.raises(BadInput, match=message):
        sb.verify(source)


def test_a_bad_or_spent_timeout_is_not_a_verdict_on_the_proof():
    with pytest.raises(BadInput, match="timeout"):
        sb.verify(stored("jordan"), timeout=-1)
    with pytest.raises(Undecided, match="time limit"):
        sb.verify(stored("jordan"), timeout=1e-9)
