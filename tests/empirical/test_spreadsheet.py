from fractions import Fraction as F

import pytest

from symbounds import FiniteClass, SymboundsError


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        path = tmp_path / "class.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return FiniteClass.from_csv(path, **options).functions

    return read


@pytest.mark.parametrize(
    "text",
    [
        "0,1/4,1\n-0.5,0.1,0\n",
        "\ufeff0,0.25,1\r\n-.5,1E-1,0",
        "0;0,25;1\n−0,5;0,1;0\n",
        '"0","0,25","1"\n"-0,5","0,1","0"\n',
        "FALSE\t25%\tTRUE\n-50 %\t10%\t0\n",
        "0  0.25 1\n-0.5 0.1 0\n",
        "My class; a draft\n\nx1,x2,x3,\n0, 1 / 4, 1,\n,,,\n-1/2,0.1,0,\n# the end\n",
        "sep=;\n;a;b;c\nf;0;0.25;1\ng;-0.5;0.1;0\n",
    ],
)
def test_one_class_however_it_is_saved(read, text):
    assert read(text) == [[0, F(1, 4), 1], [F(-1, 2), F(1, 10), 0]]


@pytest.mark.parametrize(
    ("text", "message", "options", "functions"),
    [
        ("0,1,2\n1,1,0\n", "line 1 .* header=True", {"header": True}, [[1, 1, 0]]),
        ("0,1,2\n1,1,0\n", "header=False", {"header": False}, [[0, 1, 2], [1, 1, 0]]),
        (",0.1,0.2\nf,1,0\n", "line 1 .* header=True", {"header": True}, [[1, 0]]),
        ("function,0.1,0.2\nf,1,0\n", "line 1 .* header=True", {"header": True}, [[1, 0]]),
        ("id,x\n1,0\n2,5\n3,7\n", "line 2.* labels=True", {"labels": True}, [[0], [5], [7]]),
        ("1\n2\n3\n", "labels=False", {"labels": False}, [[1], [2], [3]]),
        ("0;0\n1,250;1\n", "line 2, 1,250 may be", {"decimal": ","}, [[0, 0], [F(5, 4), 1]]),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(read, text, message, options, functions):
    with pytest.raises(SymboundsError, match=message):
        read(text)
    assert read(text, **options) == functions


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no row of numbers"),
        ("0,1\n1\n", "line 2 has a value at only 1 of the 2"),
        ("0,1\n1,4-Jan\n", "line 2, '4-Jan'"),
        ("0,l\n1,1\n", "line 1, 'l'"),
        ("0,NA\n1,1\n", "line 1, 'NA'"),
        ("0,1\nl,1\n", "line 2, 'l'"),
        ("0,1\n#DIV/0!,1\n", "line 2"),
        ("0,5;1\n0.5;1\n", "line 1 has a comma in '0,5', and line 2 a point"),
        ("x,y\n0,\n1,\n", "line 2 has a value at only 1"),
        ("f,0,1\ng,1,1\nTotal,1,2\n", "line 3"),
        ("0,1\n".encode("utf-16"), "CSV UTF-8"),
    ],
)
def test_refusals(read, text, message):
    with pytest.raises(SymboundsError, match=message):
        read(text)


def test_a_comma_that_is_the_decimal_mark_separates_nothing(read):
    assert read("0,25\n0,5\n", decimal=",") == [[F(1, 4)], [F(1, 2)]]
    assert read("0,25 1\n0,5 2\n", decimal=",") == [[F(1, 4), 1], [F(1, 2), 2]]
    assert read('"0,25",1\n0,2\n', decimal=",") == [[F(1, 4), 1], [0, 2]]


def test_a_missing_file(tmp_path):
    with pytest.raises(SymboundsError, match="path of a CSV file"):
        FiniteClass.from_csv(tmp_path / "absent.csv")
