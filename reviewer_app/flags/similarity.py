"""How alike two applications are."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Space:
    vectors: np.ndarray  # float32 [N, D]
    group: np.ndarray  # int32 [N]; only applicants of one group are compared
