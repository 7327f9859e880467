"""Order lines as arrays of numbers: what every layout is read into."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Lines:
    """One entry per order line. Codes count from 0, and a return has a negative quantity.

    `customer` is None where the file names none; each guest's order has a code of its own.
    `order` is None where the file has no orders. At least one of the two is present.
    `date` is None where the file has no dates that can be trusted, and NaT on a line with none.
    """

    product: NDArray[np.int32]
    quantity: NDArray[np.float64]
    customer: NDArray[np.int32] | None = None
    order: NDArray[np.int32] | None = None
    date: NDArray[np.datetime64] | None = None

    def __len__(self) -> int:
        return len(self.product)

    @property
    def buyer(self) -> NDArray[np.int32]:
        """The customer, or the order where the file names no customers."""
        codes = self.order if self.customer is None else self.customer
        assert codes is not None
        return codes

    @property
    def basket(self) -> NDArray[np.int32]:
        """The order, or the customer where the file has no orders."""
        return self.buyer if self.order is None else self.order

    def take(self, which: NDArray[np.bool_] | NDArray[np.intp]) -> "Lines":
        """The lines picked by a mask or by positions, under the same codes."""
        return Lines(**{name: v[which] for name, v in vars(self).items() if v is not None})
