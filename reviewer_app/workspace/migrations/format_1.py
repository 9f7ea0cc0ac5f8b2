"""The first format. Spelled out here, because schema.py moves on and this must not."""

from uuid import uuid4

from alembic.operations import Operations
from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Integer, LargeBinary, Text

from reviewer_app.workspace.migrations import format_1_server


def upgrade(op: Operations) -> None:
    _create_office_tables(op)
    _create_applicant_tables(op)
    _create_review_tables(op)
    if op.get_bind().dialect.name == "postgresql":
        format_1_server.upgrade(op)
        return
    op.execute(
        "CREATE VIRTUAL TABLE search USING fts5(words, content='', contentless_delete=1,"
        " tokenize='unicode61 remove_diacritics 0')"
    )
    for change in ("UPDATE", "DELETE"):
        op.execute(
            f"CREATE TRIGGER record_no_{change.lower()} BEFORE {change} ON record"
            " BEGIN SELECT RAISE(ABORT, 'The record is append-only.'); END"
        )


def _applicant() -> Column[int]:
    return Column(
        "applicant", Integer, ForeignKey("applicants.key", ondelete="CASCADE"), primary_key=True
    )


def _text(*names: str, primary_key: bool = False) -> list[Column[str]]:
    return [Column(name, Text, nullable=False, primary_key=primary_key) for name in names]


def _integers(*names: str, primary_key: bool = False) -> list[Column[int]]:
    return [
        Column(name, Integer, nullable=False, primary_key=primary_key, autoincrement=False)
        for name in names
    ]


def _create_office_tables(op: Operations) -> None:
    workspace = op.create_table(
        "workspace",
        *_integers("format", "entries", "last_key"),
        Column("restored", BigInteger, nullable=False),
        Column("unswept", Boolean, nullable=False),
        *_text("identity", "head", "column_map", "bundle_digest", "bundle_stage"),
    )
    blank = dict.fromkeys(("head", "column_map", "bundle_digest", "bundle_stage"), "")
    zeros = dict.fromkeys(("format", "entries", "last_key", "restored"), 0)
    op.bulk_insert(workspace, [{"identity": uuid4().hex, "unswept": False, **zeros, **blank}])
    op.create_table("bundles", Column("content", LargeBinary, nullable=False))
    op.create_table("settings", *_text("person", "name", primary_key=True), *_text("value"))
    op.create_table(
        "record",
        *_integers("number", primary_key=True),
        *_text("at", "person", "action"),
        Column("applicant", Integer),
        *_text("detail", "hash"),
    )


def _create_applicant_tables(op: Operations) -> None:
    op.create_table(
        "applicants",
        *_integers("key", primary_key=True),
        Column("id", Text, nullable=False, unique=True),
        *_text("name", "reader", "fingerprint", "labels"),
        *_integers("version"),
    )
    op.create_table(
        "submissions",
        _applicant(),
        Column("checksum", BigInteger, nullable=False),
        *_text("fields"),
    )
    op.create_table(
        "documents",
        _applicant(),
        *_text("field", primary_key=True),
        *_text("name", "digest"),
        Column("content", LargeBinary, nullable=False),
    )
    op.create_table(
        "derived",
        *_text("kind", primary_key=True),
        _applicant(),
        *_text("source"),
        Column("value", LargeBinary, nullable=False),
    )
    op.create_index("derived_by_applicant", "derived", ["applicant"])


def _create_review_tables(op: Operations) -> None:
    op.create_table(
        "decisions",
        _applicant(),
        *_integers("version", primary_key=True),
        *_text("stage", "person", primary_key=True),
        Column("for_office", Boolean, primary_key=True),
        Column("outcome", Text),
        Column("blind", Boolean, nullable=False),
        Column("imported", Boolean, nullable=False),
        *_text("at"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "reveals", _applicant(), *_text("stage", "person", primary_key=True), *_integers("version")
    )
    op.create_table(
        "notes",
        _applicant(),
        *_text("person", "field", primary_key=True),
        *_integers("start", "stop", primary_key=True),
        *_text("text", "at"),
        *_integers("version"),
    )
    op.create_table(
        "resolutions",
        _applicant(),
        *_integers("version", primary_key=True),
        *_text("stage", "answer", "note", "person", "fingerprint", "at"),
        Column("outcome", Text),
    )
    op.create_table("assignments", _applicant(), *_text("person", primary_key=True))
    op.create_index("assignments_by_person", "assignments", ["person", "applicant"])
    op.create_table(
        "recusals", _applicant(), *_text("person", primary_key=True), *_integers("version")
    )
