"""Tables and plots by themselves."""

import math
from xml.etree import ElementTree

import pytest

import symbounds as sb


@pytest.fixture(scope="module")
def size():
    assume = ["m in Z", "d >= 1", "0 < eps < 1", "0 < delta < 1"]
    return sb.invert("4*(2*e*m/d)^d*exp(-eps^2*m/8) <= delta", "m", assume)


def rows(*args, **options):
    return sb.tabulate(*args, **options).json()["rows"]


def test_thresholds_are_exact_and_sufficient_sizes_are_no_smaller(size):
    found = rows(size, {"d": [1, 100], "eps": [0.1, 0.01]}, "delta=0.05")
    assert [row[2] for row in found] == ["12401", "1630359", "864100", "126286914"]
    assert all(int(least) <= min(map(int, sizes)) for _, _, least, *sizes in found)


def test_the_authors_own_size_is_rounded_up(size):
    own = "10/eps^2*(d*log(80/eps^2) + log(4/delta))"
    assert rows(size, {"d": [10]}, "eps=0.1, delta=0.05", forms=[own]) == [["10", "94254"]]


@pytest.mark.parametrize(("strict", "expected"), [("1/m < eps", ["11", "4"]), ("m*eps < 1", ["9", "3"])])
def test_a_strict_inequality_is_rounded_past_its_exact_root(strict, expected):
    found = rows(sb.invert(strict, "m", "m in Z"), {"eps": [0.1, 0.3]}, forms=["exact"])
    assert [row[1] for row in found] == expected


def test_columns_of_the_same_name_are_told_apart():
    sizes = [sb.invert(f"{c}/m <= eps", "m") for c in (1, 2)]
    assert sb.tabulate(sizes, {"eps": [0.1]}).csv() == "eps,least m (1),least m (2)\n0.1,10,20\n"


def test_an_optimum_gives_its_place_and_its_value():
    assert rows(sb.optimize("a/n + n", "n"), {"a": [2, 9]}) == [["2", "1.41421", "2.82843"], ["9", "3", "6"]]


def test_numbers_keep_their_significant_digits_at_any_size():
    assert rows("exp(x)", {"x": [-30, 0, 2, 12, 1000]}, digits=3) == [
        ["-30", "9.36e-14"], ["0", "1"], ["2", "7.39"], ["12", "162755"], ["1000", "1.97e+434"]
    ]  # fmt: skip
    assert rows("2^n", {"n": [70]}) == [["70", str(2**70)]]


def test_text_csv_and_latex():
    table = sb.tabulate({"=root, 5%": "sqrt(m)", "minus": "-m"}, {"m": [4, 1_000_000]})
    assert str(table).splitlines()[-1].split() == ["1000000", "1000", "-1000000"]
    assert table.csv() == 'm,"\'=root, 5%",minus\n4,2,-4\n1000000,1000,-1000000\n'
    assert r"=root, 5\%" in table.latex()
    assert "$-1{,}000{,}000$" in table.latex()


def test_a_bound_has_no_value_outside_its_hypotheses():
    sauer = sb.catalog["sauer"]
    assert [row[1] for row in rows(sauer, {"m": [1, 2, 2.5]}, "d=2")] == [None, "7.38906", None]
    with pytest.raises(sb.SymboundsError, match="breaks the hypothesis m ≥ d"):
        sb.tabulate(sauer, {"m": [1]}, "d=2")


@pytest.mark.parametrize(
    ("over", "at", "message"),
    [
        ({"x": [1]}, None, "no value was given for y"),
        ({"x": [1]}, "y=1, z=2", "z does not occur"),
        ({"x": [1]}, "x=1, y=1", "both varied and fixed"),
        ({"x": 1}, "y=1", "a list of values"),
        ({"x": []}, "y=1", "rows"),
        ({"x": range(10**12)}, "y=1", "rows"),
        ({"x": [0]}, "y=1", "has no value"),
    ],
)
def test_a_bad_grid_is_refused(over, at, message):
    with pytest.raises(sb.SymboundsError, match=message):
        sb.tabulate("y/x", over, at)


def test_a_curve_has_the_right_values_and_a_gap_where_it_is_undefined():
    (curve,) = sb.plot("a*sqrt(x)", "x", (-1, 4), at={"a": 3}).figure.curves
    for x, y in zip(curve.x, curve.y, strict=True):
        assert math.isnan(y) if x < 0 else y == pytest.approx(3 * math.sqrt(x))
    assert (curve.x[0], curve.x[-1]) == (-1, 4)


def test_a_curve_that_outgrows_floats_is_cut_off(tmp_path):
    figure = sb.plot("exp(x)", "x", (1, 2000), scale="logy", to=tmp_path / "a.png").figure
    (curve,) = figure.curves
    assert curve.y[0] == pytest.approx(math.e)
    assert math.isnan(curve.y[-1])
    assert "left out" in figure.caption.pieces[-1]


@pytest.mark.parametrize(
    ("formula", "poles"),
    [
        ("1/(1 - x)", [1]),
        ("1/(x^2 - 2*x + 1)", [1]),
        ("1/(x^2 - 3*x + 1)", [(3 - math.sqrt(5)) / 2, (3 + math.sqrt(5)) / 2]),
        ("tan(x)", [math.pi / 2]),
        ("1/(x^2 - 2*x + 1.001)", []),
        ("sin(x - 1)/(x - 1)", []),
    ],
)
def test_a_curve_breaks_at_its_own_poles(formula, poles):
    line, curve = sb.plot(["x", formula], "x", (0, 3)).figure.curves
    assert [x for x, y in zip(curve.x, curve.y, strict=True) if math.isnan(y)] == pytest.approx(poles)
    assert line.y == pytest.approx(line.x)


def test_a_whole_parameter_is_drawn_at_whole_values():
    (curve,) = sb.plot(sb.catalog["sauer"], "m", (2, 6), at="d=2").figure.curves
    assert curve.x == (2, 3, 4, 5, 6)


def test_curves_that_nearly_coincide_get_a_ratio_panel():
    assert sb.plot(["x^2", "1.05*x^2"], "x", (1, 100), scale="log").figure.ratio
    assert not sb.plot(["x^2", "x"], "x", (1, 100), scale="log").figure.ratio


@pytest.mark.parametrize(
    "names", [["a", "b"], ["a rather long name " * k for k in (1, 2, 5)], list("abcdefghi")]
)
def test_a_legend_is_whole_and_hides_no_curve(names, tmp_path, monkeypatch):
    from matplotlib.figure import Figure

    boxes, save = [], Figure.savefig

    def measured(canvas, *args, **options):
        save(canvas, *args, **options)
        boxes.extend([canvas.bbox, canvas.legends[0].get_window_extent(), canvas.axes[0].bbox])

    monkeypatch.setattr(Figure, "savefig", measured)
    sb.plot({name: f"x^{k}" for k, name in enumerate(names, 1)}, "x", (0, 1), to=tmp_path / "a.png")
    page, legend, axes = boxes
    assert page.x0 <= legend.x0 and legend.x1 <= page.x1 and axes.y1 < legend.y0 and legend.y1 <= page.y1


def test_files_are_written_silently_and_settings_are_left_alone(tmp_path, capfd):
    import matplotlib

    before = dict(matplotlib.rcParams)
    names = {r"$\lvert x \rvert$ at 5%": "abs(x)", "a_b <c> $ \\": "x^2"}
    drawing = sb.plot(names, "x", (1, 9), data={"runs": ([2, 3], [5, 8])}, to=tmp_path / "a.pdf")
    drawing.save(tmp_path / "a.svg")
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    assert b"/Type3" not in (tmp_path / "a.pdf").read_bytes()
    assert ElementTree.parse(tmp_path / "a.svg").getroot().tag.endswith("svg")
    assert dict(matplotlib.rcParams) == before
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"between": (2, 1)}, "a lower and a higher number"),
        ({"between": (0, 1), "scale": "log"}, "both positive"),
        ({"between": (1, 2), "scale": "logarithmic"}, "scale must be one of"),
        ({"between": (1, 2), "scale": "logy"}, "not positive on a logarithmic"),
        ({"between": (1, 2), "to": "a.doc"}, "End its name in"),
        ({"between": (1, 2), "data": {"a": ([1], [1, 2])}}, "as many numbers"),
    ],
)
def test_a_bad_plot_is_refused(options, message):
    with pytest.raises(sb.SymboundsError, match=message):
        sb.plot("-x", "x", **options)
