"""Every choice that shapes the output, and the TOML file that keeps them."""

from datetime import date
from typing import Annotated, Any, Literal, TypeVar

import msgspec
import numpy as np
from msgspec import Meta, Struct

from similarity.errors import InputError
from similarity.tables import FileOptions, decode

Layout = Literal["lines", "product-rows", "buyer-rows", "baskets"]
Basis = Literal["order", "customer"]
Score = Literal["damped", "binary", "quantity"]
SEVERAL = ("status", "returned")  # the roles that take every column that fits
T = TypeVar("T")


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    """Frozen, so that it can key a cache, and strict, so that a misspelt setting is an error."""


class Columns(Section, frozen=True):
    """The column in each role. None asks for a guess, and an empty value for no column."""

    product_id: str | None = None
    product: str | None = None
    customer: str | None = None
    order: str | None = None
    quantity: str | None = None
    date: str | None = None
    price: str | None = None
    category: str | None = None
    status: tuple[str, ...] | None = None
    kind: str | None = None  # sale, refund, payment...
    cancelled: str | None = None  # filled only where the order was cancelled
    returned: tuple[str, ...] | None = None  # amounts to take off the quantity
    parent: str | None = None  # filled only on a line that is part of another


class Cleaning(Section, frozen=True):
    carry_down: bool = True
    add_repeats: bool = True
    net_returns: bool = True
    drop_cancelled: bool = True
    drop_charges: bool = True
    keep_guests: bool = True
    merge_names: bool = True
    keep: tuple[str, ...] = ()  # labels that are products, though they read as charges


class Reading(Section, frozen=True):
    file: FileOptions = FileOptions()
    layout: Layout | None = None
    columns: Columns = Columns()
    cleaning: Cleaning = Cleaning()


class Scoring(Section, frozen=True):
    """The three numbers shape the damped score alone."""

    by: Basis | None = None
    score: Score = "damped"
    damping: Annotated[float, Meta(ge=0, le=1000)] = 25.0
    large_orders: Annotated[float, Meta(ge=0, le=1)] = 0.5
    popularity: Annotated[float, Meta(ge=0, le=1)] = 0.0


class Filters(Section, frozen=True):
    """The dates limit what is learnt. The rest limit only what is suggested."""

    start: date | None = None
    end: date | None = None
    min_shared: Annotated[int, Meta(ge=1, le=10**9)] = 1
    category: Literal["any", "same", "other"] = "any"
    never: tuple[str, ...] = ()
    in_stock: bool = False
    variants: bool = False  # of the product itself
    borrow: bool = True


class Settings(Section, frozen=True):
    version: Literal[1] = 1
    top: Annotated[int, Meta(ge=1, le=1000)] = 10
    catalogue: bool = False  # whether the output rests on a catalogue file
    reading: Reading = Reading()
    scoring: Scoring = Scoring()
    filters: Filters = Filters()

    def to_toml(self) -> bytes:
        """Defaults are written too, so that the file means the same if they change."""
        return msgspec.toml.encode(_present(msgspec.to_builtins(self, builtin_types=[date])))

    @classmethod
    def from_toml(cls, data: bytes) -> "Settings":
        try:
            return msgspec.toml.decode(decode(data, None), type=cls)
        except (msgspec.DecodeError, RecursionError) as error:
            raise InputError(f"The settings file cannot be used: {_plainly(error)}") from error


def changed(settings: T, **changes: Any) -> T:
    """A checked copy with some values changed. A dict changes part of a section."""
    values = msgspec.to_builtins(settings, enc_hook=_number)
    for name, value in changes.items():
        part = isinstance(value, dict)
        values[name] = changed(getattr(settings, name), **value) if part else value
    try:
        return msgspec.convert(msgspec.to_builtins(values, enc_hook=_number), type(settings))
    except msgspec.ValidationError as error:
        raise InputError(f"That setting cannot be used: {_plainly(error)}") from error


def _number(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else str(value)


def _present(values: dict[str, Any]) -> dict[str, Any]:
    """TOML has no None."""
    return {
        k: _present(v) if isinstance(v, dict) else v for k, v in values.items() if v is not None
    }


def _plainly(error: Exception) -> str:
    return str(error).replace("- at `$.", "for `").replace("Object contains ", "") + "."
