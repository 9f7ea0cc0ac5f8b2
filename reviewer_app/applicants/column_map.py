"""The column map: which column of a file plays which role."""

from collections import Counter
from pathlib import Path

import msgspec

from reviewer_app.errors import InputError
from reviewer_app.records import Outcome

# The keys that list columns, each of which gives its columns one role.
ROLE_KEYS = ("essays", "entries", "grades", "numbers", "categories", "groups")
SCALE_NAMES = ("a-level", "o-level", "gcse", "ib", "ap", "gpa", "percent")


class ColumnMap(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Each name is a key of `Applicant.fields`. Bundles and workspaces keep a copy."""

    id: str
    name: str = ""
    essays: tuple[str, ...] = ()
    entries: tuple[str, ...] = ()
    grades: tuple[str, ...] = ()
    numbers: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    compare_within: tuple[str, ...] = ()
    reader: str = ""
    trusted: tuple[str, ...] = ()
    decisions: dict[str, str] = {}  # stage to column, in order
    prompts: dict[str, str] = {}  # field to the heading that readers see
    words: dict[str, Outcome] = {}  # the office's own decision words
    scales: dict[str, str | tuple[str, ...]] = {}  # field to a scale's name, or grades best first

    @property
    def inputs(self) -> tuple[str, ...]:
        """The only fields that the model and similarity may read."""
        return (*self.grades, *self.numbers, *self.categories, *self.entries, *self.essays)

    @property
    def input_roles(self) -> tuple[tuple[str, ...], ...]:
        """The inputs, role by role. Stored results go stale when this changes."""
        return self.grades, self.numbers, self.categories, self.entries, self.essays

    @property
    def labels(self) -> tuple[str, ...]:
        """The short fields by which applicants are filtered, grouped and compared."""
        return tuple(dict.fromkeys((*self.categories, *self.groups, *self.compare_within)))

    @property
    def fields(self) -> tuple[str, ...]:
        """Every key of `Applicant.fields`."""
        return tuple(dict.fromkeys((*self.inputs, *self.labels)))

    @property
    def stages(self) -> tuple[str, ...]:
        """The stages in order. A cycle with no decisions yet has the one stage, offer."""
        return tuple(self.decisions) or ("offer",)

    def heading(self, field: str) -> str:
        return self.prompts.get(field, field)


def load_columns(path: Path) -> ColumnMap:
    """Read a column map from a TOML file."""
    try:
        columns = msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=ColumnMap)
    except OSError as error:
        raise InputError(
            f"The column map {path} could not be opened: {error.strerror}. Check its name."
        ) from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(
            f"The column map {path} could not be read: {error}. Correct it and try again."
        ) from error
    if fault := map_fault(columns):
        raise InputError(f"The column map {path} cannot be used. {fault}")
    return columns


def columns_toml(columns: ColumnMap) -> str:
    """Return the map as the TOML that `load_columns` reads."""
    return msgspec.toml.encode(columns).decode()


def map_fault(columns: ColumnMap) -> str | None:
    """Return what makes a map contradict itself, and what to do about it."""
    named = [columns.id, columns.name, columns.reader, *columns.decisions.values()]
    named += [field for key in ROLE_KEYS for field in getattr(columns, key)]
    for column, uses in Counter(filter(None, named)).items():
        if uses > 1:
            return f"It gives the column “{column}” more than one role. Keep one."
    for field, scale in columns.scales.items():
        if isinstance(scale, str) and scale not in SCALE_NAMES:
            return (
                f"“{scale}”, given for “{field}”, is not a known scale. Use one of "
                f"{', '.join(SCALE_NAMES)}, or list the grades with the best first."
            )
    return None
