"""Pooled testing: a cartridge for the pool, and one for each member if it detects TB."""

from dataclasses import dataclass

import numpy as np

from itsc.schemas.protocol import POOL_SENSITIVITY, USUAL_POOL
from itsc.stats.arrays import Floats


@dataclass(frozen=True)
class Pool:
    size: int = USUAL_POOL
    sensitivity: float = POOL_SENSITIVITY  # both against single tests
    specificity: float = 1.0

    def cartridges(self, positivity: Floats | float) -> Floats:
        """For each person: 1/k + Se (1 - q) + (1 - Sp) q, where q = (1 - p)^k (Dorfman 1943).

        >>> round(float(Pool(4, sensitivity=1).cartridges(0.293)), 3)
        1.0
        """
        clear = (1 - np.asarray(positivity)) ** self.size
        retested = self.sensitivity * (1 - clear) + (1 - self.specificity) * clear
        return np.asarray(1 / self.size + retested * (self.size > 1))


SINGLY = Pool(size=1, sensitivity=1)
