"""Writes expected.json: scikit-learn's numbers for the annealing example, and SciPy's chances of boxes.

python3 crates/filmfit/tests/oracle/make_expected.py
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import multivariate_normal, norm, random_correlation
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVR

HERE = Path(__file__).resolve().parent
table = pd.read_csv(HERE / "../../data/annealing.csv", skiprows=1)
codes, temperature = pd.factorize(table["atmosphere"])[0], table["temperature (°C)"]
x = MinMaxScaler((-1, 1)).fit_transform(np.c_[codes, temperature.fillna(temperature.min())])
one_hot = np.c_[np.eye(4)[codes], temperature.fillna(550)]
expected = {}
for name in ("index", "thickness (nm)", "O/Hf"):
    scaler = MinMaxScaler((-1, 1))
    y = scaler.fit_transform(table[[name]].to_numpy())[:, 0]
    spread = np.ptp(np.quantile(y, [0.25, 0.75], method="hazen"))
    svr = SVR(C=spread / 1.349, epsilon=spread / 13.49, gamma=1).fit(x, y)
    expected[name] = {
        "linear": LinearRegression().fit(x, table[name]).predict(x).tolist(),
        "one_hot": LinearRegression().fit(one_hot, table[name]).predict(one_hot).tolist(),
        "svr": scaler.inverse_transform(svr.predict(x)[:, None])[:, 0].tolist(),
        "pearson": table[name].corr(temperature),
    }


def box(random, responses):
    """Correlated normal numbers, each with an upper limit, a lower one or both."""
    spectrum = random.dirichlet(np.ones(responses)) * responses
    correlations = random_correlation.rvs(spectrum, random_state=random, tol=1e-9)
    within = random.uniform(0.3 ** (2 / responses), 0.98, responses)
    under = (1 - within) * random.choice([0, 0.3, 1], responses)
    lower, upper = norm.ppf([under, np.minimum(under + within, 1)])
    return {
        "correlations": correlations.ravel().tolist(),
        "under": under.tolist(),
        "within": within.tolist(),
        "chance": multivariate_normal.cdf(upper, cov=correlations, lower_limit=lower, rng=random),
    }


random = np.random.default_rng(0)
expected["boxes"] = [box(random, responses) for responses in (2, 3, 4, 6) for _ in range(8)]
(HERE / "expected.json").write_text(json.dumps(expected) + "\n")
