"""Each applicant's most similar fellow applicants."""

from typing import NamedTuple

import numpy as np


class Nearest(NamedTuple):
    index: np.ndarray  # int32 [N, M] rows, most similar first, padded with -1
    similarity: np.ndarray  # float32 [N, M]
