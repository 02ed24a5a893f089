from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from symbounds import SymboundsError
from symbounds.empirical import rbf


@pytest.mark.parametrize(
    "setting", [rbf.QUICK, *(replace(rbf.FIGURE_6, sizes=rbf.QUICK.sizes, seed=seed) for seed in range(5))]
)
def test_with_noise_the_error_falls_and_rises_again(setting):
    experiment = rbf.run(setting)
    error = dict(zip(rbf.QUICK.sizes, experiment.medians, strict=True))
    dip = min(error, key=error.get)
    assert dip in (8, 12)
    assert min(error[1], error[60]) >= 1.5 * error[dip]
    slack = experiment.bound(np.array(rbf.QUICK.sizes)) - np.max(experiment.errors, axis=1)
    assert 0 <= slack.min() < 1e-6
    assert 1 < experiment.best_n < 60
    assert experiment.bound(experiment.best_n) == pytest.approx(experiment.bound(np.arange(1, 61)).min())


def test_without_noise_there_is_no_overfitting():
    small, large = rbf.run(replace(rbf.QUICK, sizes=(8, 60), noise=0)).medians
    assert large < small / 5


def test_in_six_dimensions_no_network_beats_a_constant():
    assert min(rbf.run(replace(rbf.FIGURE_7, sizes=(1, 8, 35), starts=3)).medians) > 1


def test_a_run_is_seeded_silent_and_reports_progress(capsys):
    setting, calls = rbf.Setting(sizes=(1, 2), starts=2, iterations=5), []
    assert rbf.run(setting, lambda *call: calls.append(call)) == rbf.run(setting)
    assert rbf.run(setting).errors != rbf.run(replace(setting, seed=1)).errors
    assert calls == [(1, 4), (2, 4), (3, 4), (4, 4)]
    assert capsys.readouterr() == ("", "")


def test_the_gradient_agrees_with_differences_of_the_definition():
    random = np.random.default_rng(0)
    x, y, parameters = random.normal(size=(9, 3)), random.normal(size=9), random.normal(size=20)

    def risk(parameters):
        units = parameters.reshape(5, 4).T
        output = sum(c * np.exp(-((x - t) ** 2).sum(axis=1) / np.exp(s) ** 2) for c, s, *t in units)
        return np.mean((output - y) ** 2)

    value, gradient = rbf._risk(parameters, rbf._lift(x), y)
    assert value == pytest.approx(risk(parameters))
    assert gradient == pytest.approx(approx_fprime(parameters, risk), abs=1e-6)


@pytest.mark.parametrize("options", [{"k": 0}, {"sizes": ()}, {"sizes": (1.5,)}, {"noise": -1}, {"seed": -1}])
def test_a_senseless_setting_is_refused(options):
    with pytest.raises(SymboundsError, match="RBF experiment"):
        rbf.Setting(**options)
