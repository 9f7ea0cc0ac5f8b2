"""The column map: which column of a file plays which role."""

import msgspec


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

    @property
    def inputs(self) -> tuple[str, ...]:
        """The only fields that the model and similarity may read."""
        return (*self.grades, *self.numbers, *self.categories, *self.entries, *self.essays)

    @property
    def labels(self) -> tuple[str, ...]:
        """The short fields by which applicants are filtered, grouped and compared."""
        return tuple(dict.fromkeys((*self.categories, *self.groups, *self.compare_within)))

    @property
    def stages(self) -> tuple[str, ...]:
        """The stages in order. A cycle with no decisions yet has the one stage, offer."""
        return tuple(self.decisions) or ("offer",)

    def heading(self, field: str) -> str:
        return self.prompts.get(field, field)
