"""The experiment of Niyogi and Girosi's section 4.4: test error against the size of a network.

A random target (their eq. 16) is sampled at l points of the cube [-pi, pi]^k. Networks of n Gaussian
units exp(-|x - t|^2/s^2) are fitted to the sample from several random starts, and scored on fresh
points. Their bound a/n + b*sqrt((n*k*log(n*l) - log(delta))/l) is then laid over the errors.

The paper leaves some choices open. Here the training labels carry uniform noise; training is
L-BFGS-B on the mean square error; and no weight may exceed the largest label, in place of the
paper's bound on their sum. Errors are relative to the variance of the target, so 1 is the error
of the best constant. These are floating-point observations, not certified numbers.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from numbers import Integral
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import Bounds, linprog, minimize
from threadpoolctl import threadpool_limits

from symbounds.core.deadline import tick
from symbounds.core.errors import BadInput

Array: TypeAlias = NDArray[np.float64]

DELTA = 1e-6
TEST_POINTS = 2000


@dataclass(frozen=True)
class Setting:
    """The size of an experiment. The defaults are those of the paper's figure 6."""

    k: int = 2  # inputs
    l: int = 100  # training examples
    sizes: tuple[int, ...] = (1, 2, 3, 5, 8, 12, 20, 35, 60, 100, 300)
    starts: int = 10
    iterations: int = 300
    noise: float = 0.5  # its half-width, in standard deviations of the target
    seed: int = 0

    def __post_init__(self) -> None:
        counts = [(name, getattr(self, name), 1) for name in ("k", "l", "starts", "iterations")]
        for name, value, least in [
            *counts,
            ("seed", self.seed, 0),
            *(("each size", n, 1) for n in self.sizes),
        ]:
            if not isinstance(value, Integral) or int(value) < least:
                raise BadInput(
                    f"in the RBF experiment, {name} must be a whole number from {least}, not {value!r}."
                )
        if len(self.sizes) == 0:
            raise BadInput("the RBF experiment has no sizes. Give the numbers of units, such as (1, 8, 60).")
        if not isinstance(self.noise, int | float) or not 0 <= self.noise < inf:
            raise BadInput(f"in the RBF experiment, noise must be a number from 0, not {self.noise!r}.")


FIGURE_6 = Setting()
FIGURE_7 = Setting(k=6, l=150)
QUICK = Setting(sizes=(1, 2, 3, 5, 8, 12, 20, 35, 60), starts=5)
QUICK_7 = Setting(k=6, l=150, sizes=(1, 3, 8, 20, 60), starts=3)


@dataclass(frozen=True)
class Experiment:
    setting: Setting
    errors: tuple[tuple[float, ...], ...]  # for each size, the test error from each start
    medians: tuple[float, ...]
    a: float
    b: float
    best_n: int  # where the fitted bound is least, from 1 to the largest size tried

    def bound(self, n: float | Array) -> Array:
        """The fitted bound at n units."""
        return _terms(n, self.setting) @ np.array([self.a, self.b])


def run(setting: Setting = QUICK, progress: Callable[[int, int], object] | None = None) -> Experiment:
    """Train every network. After each, `progress` is told how many are done and how many there are."""
    random = np.random.default_rng(setting.seed)
    target = _target(setting.k, random)
    inputs, tests = (random.uniform(-np.pi, np.pi, (count, setting.k)) for count in (setting.l, TEST_POINTS))
    truth = target(tests)
    labels = target(inputs) + setting.noise * truth.std() * random.uniform(-1, 1, setting.l)
    errors = np.empty((len(setting.sizes), setting.starts))
    with threadpool_limits(1):  # on matrices this small, threads only wait for one another
        for done, (i, start) in enumerate(np.ndindex(errors.shape), 1):
            network = _train(setting.sizes[i], inputs, labels, setting.iterations, random)
            errors[i, start] = np.mean((_predict(network, _lift(tests)) - truth) ** 2) / truth.var()
            if progress:
                progress(done, errors.size)
    a, b = _fit_bound(setting, errors.max(axis=1))
    best_n = 1 + int(np.argmin(_terms(np.arange(1.0, max(setting.sizes) + 1), setting) @ [a, b]))
    medians = tuple(np.median(errors, axis=1).tolist())
    return Experiment(setting, tuple(map(tuple, errors.tolist())), medians, a, b, best_n)


def _target(k: int, random: np.random.Generator) -> Callable[[Array], Array]:
    """Eq. 16: a sum of plane waves under a Gaussian window."""
    waves = random.integers(3, 21)
    sigma = random.uniform(1.7, 2.3, k)
    w = random.uniform(-2, 2, (waves, k))
    c = random.uniform(-1, 1, waves)
    phi = random.uniform(0, 2 * np.pi, waves)
    return lambda x: np.sin(x @ w.T + phi) @ c * np.exp(-((x / (k * sigma)) ** 2).sum(axis=1))


# A network is an array with a column for each unit: its weight c, log(s), and then its centre t.


def _lift(x: Array) -> Array:
    """Rows (|x|^2, 1, x), in which every |x - t|^2 is linear."""
    return np.column_stack([(x * x).sum(axis=1), np.ones(len(x)), x])


def _exponents(network: Array, lifted: Array) -> Array:
    """-|x - t|^2/s^2 for each point and unit, cut off before exp of it underflows, which is slow."""
    t = network[2:]
    coefficients = 2 * network
    coefficients[0], coefficients[1] = -1, -(t * t).sum(axis=0)
    return np.maximum(lifted @ (coefficients * np.exp(-2 * network[1])), -200)


def _predict(network: Array, lifted: Array) -> Array:
    return np.exp(_exponents(network, lifted)) @ network[0]


def _risk(parameters: Array, lifted: Array, labels: Array) -> tuple[float, Array]:
    """The mean square error of a flattened network, and its gradient."""
    tick()
    network = parameters.reshape(lifted.shape[1], -1)
    c, log_s, t = network[0], network[1], network[2:]
    exponents = _exponents(network, lifted)
    units = np.exp(exponents)
    residuals = units @ c - labels
    slopes = residuals * (2 / len(labels))
    gradient = (lifted.T * slopes) @ units  # for each unit, the sums of slope*unit times |x|^2, 1 and x
    gradient[2:] = (gradient[2:] - t * gradient[1]) * (2 * c * np.exp(-2 * log_s))
    gradient[0] = gradient[1]
    gradient[1] = -2 * c * (slopes @ (units * exponents))
    return residuals @ residuals / len(labels), gradient.ravel()


def _train(n: int, inputs: Array, labels: Array, iterations: int, random: np.random.Generator) -> Array:
    k = inputs.shape[1]
    weights, centres = random.normal(0, 0.1, n), random.uniform(-np.pi, np.pi, (n, k))
    start = np.vstack([weights, np.full(n, np.log(k) / 2), centres.T])
    limits = np.repeat([abs(labels).max(), 3, *[inf] * k], n)
    fitted = minimize(
        _risk,
        start.ravel(),
        args=(_lift(inputs), labels),
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(-limits, limits),
        options={"maxiter": iterations},
    )
    return fitted.x.reshape(start.shape)


def _terms(n: float | Array, setting: Setting) -> Array:
    """What a and b multiply in eq. 14."""
    k, l = setting.k, setting.l
    return np.stack([1 / np.asarray(n), np.sqrt((n * k * np.log(n * l) - np.log(DELTA)) / l)], axis=-1)


def _fit_bound(setting: Setting, worst: Array) -> tuple[float, float]:
    """The a and b that make the bound least, summed over the sizes, while it lies above every run."""
    terms = _terms(np.array(setting.sizes, dtype=float), setting)
    constants = linprog(terms.sum(axis=0), -terms, -worst / worst.max()).x
    a, b = constants * (worst / (terms @ constants)).max() * (1 + 1e-12)  # clear of the solver's tolerance
    return float(a), float(b)
