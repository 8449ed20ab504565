"""The largest differences of our MFCCs and log-likelihoods from librosa's and scikit-learn's.

    python bench/gmm_baseline.py AUDIO...

Build the target `bench_gmm_values` first.
"""

import json
import subprocess
import sys

import numpy as np
from papers import COEFFICIENTS, COMPONENTS, mfccs
from sklearn.mixture import GaussianMixture


def differences(path: str) -> tuple[float, float]:
    """Both sides start from our samples, so that readers are not compared."""
    lines = subprocess.check_output(["build/bench_gmm_values", path]).splitlines()
    samples, rows, weights, means, variances, log_likelihoods = (
        np.array(json.loads(line), dtype=np.float64) for line in lines
    )
    rows = rows.reshape(-1, COEFFICIENTS + 1)
    mixture = GaussianMixture(COMPONENTS, covariance_type="diag")
    mixture.weights_ = weights
    mixture.means_ = means.reshape(COMPONENTS, -1)
    mixture.precisions_cholesky_ = variances.reshape(COMPONENTS, -1) ** -0.5
    return (
        float(np.abs(rows - mfccs(samples)).max()),
        float(np.abs(log_likelihoods - mixture.score_samples(rows[:, 1:])).max()),
    )


if __name__ == "__main__":
    mfcc, log_likelihood = np.max([differences(path) for path in sys.argv[1:]], axis=0)
    print(f"largest difference: MFCC {mfcc:.1e} dB, log-likelihood {log_likelihood:.1e}")
