"""A projection that whitens what varies within a voice (WCCN: Hatch et al., 2006).

It keeps more of an unheard singer than a classifier's own head does.
"""

import torch
from torch import Tensor

RIDGE = 0.2
# Shrinks the few directions, such as low against high voices, that would rule the cosine.
FLATTENING = 0.15


def class_means(rows: Tensor, labels: Tensor, count: int = 0) -> Tensor:
    counts = labels.bincount(minlength=count)
    sums = rows.new_zeros(len(counts), rows.shape[1]).index_add(0, labels, rows)
    return sums / counts.clamp(min=1)[:, None]


def projection(rows: Tensor, labels: Tensor, size: int, ridge: float = RIDGE) -> Tensor:
    """Return [size, traits]. It gives the centred rows a mean length of 1."""
    within = rows - class_means(rows, labels)[labels]
    spread = within.std(0) + 0.1 * within.std(0).mean()
    covariance = (within / spread).T.cov()
    covariance.diagonal().add_(ridge * covariance.diagonal().mean())
    root = torch.linalg.cholesky(covariance)
    centred = (rows - rows.mean(0)) / spread
    whitened = torch.linalg.solve_triangular(root, centred.T, upper=False)
    variances, axes = (part[..., -size:] for part in torch.linalg.eigh(whitened.cov()))
    scaled = axes / variances.clamp(min=1e-3) ** FLATTENING
    weight: Tensor = torch.linalg.solve_triangular(root.T, scaled, upper=True)
    weight /= (centred @ weight).square().sum(1).sqrt().mean()
    return weight.T / spread
