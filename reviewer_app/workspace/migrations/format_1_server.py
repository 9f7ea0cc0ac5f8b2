"""What the first format adds on PostgreSQL: search, the record's guard, and what readers may do.

Directors are members of the role that owns the schema, so no policy binds them. Every rule rests on
`session_user`, which a login cannot change.
"""

from alembic.operations import Operations

_SEARCH = """
CREATE TABLE search (
    rowid integer PRIMARY KEY REFERENCES applicants (key) ON DELETE CASCADE,
    words tsvector NOT NULL
);
CREATE INDEX search_by_word ON search USING gin (words);
"""

# session_user has a collation of its own, with which no index on a person could be used.
_ME = "CREATE FUNCTION me() RETURNS text LANGUAGE sql STABLE AS 'SELECT session_user::text'"

# The planner would otherwise keep samples of these, where erasure does not reach.
_UNSAMPLED = {
    "applicants": ("id", "name", "labels", "fingerprint"),
    "submissions": ("fields",),
    "documents": ("name", "digest", "content"),
    "derived": ("value",),
    "notes": ("text",),
    "resolutions": ("note", "fingerprint"),
    "settings": ("value",),
    "search": ("words",),
}

# Each runs with the owner's rights, as (signature, volatility, body).
_FOR_READERS = [
    (
        "is_director() RETURNS boolean",
        "STABLE",
        "BEGIN RETURN pg_has_role(session_user, current_user, 'USAGE'); END",
    ),
    (
        "my_files() RETURNS SETOF integer",
        "STABLE",
        "BEGIN RETURN QUERY SELECT applicant FROM assignments WHERE person = me(); END",
    ),
    (
        # Whether the caller's blindness is lifted at a stage, or at any stage if it is null.
        "has_seen(file integer, at_stage text) RETURNS boolean",
        "STABLE",
        """BEGIN
        RETURN EXISTS (SELECT FROM assignments WHERE applicant = file AND person = me())
            AND (EXISTS (
                SELECT FROM decisions
                WHERE applicant = file AND person = me() AND outcome <> 'skip'
                    AND stage = coalesce(at_stage, stage)
            ) OR EXISTS (
                SELECT FROM reveals
                WHERE applicant = file AND person = me()
                    AND stage = coalesce(at_stage, stage)
            ));
        END""",
    ),
    (
        # A note has no stage, so it stays hidden while any decision of its author's is.
        "may_read_note(file integer, author text) RETURNS boolean",
        "STABLE",
        """BEGIN
        RETURN has_seen(file, NULL) AND NOT EXISTS (
            SELECT FROM decisions
            WHERE applicant = file AND person = author AND NOT imported
                AND NOT has_seen(file, stage)
        );
        END""",
    ),
    (
        "just_recorded(entry integer, file integer, deed text, facts jsonb, moment text)"
        " RETURNS boolean",
        "VOLATILE",
        """BEGIN
        RETURN EXISTS (
            SELECT FROM record
            WHERE number = entry AND number = (SELECT entries FROM workspace)
                AND person = me() AND applicant = file AND action = deed
                AND detail::jsonb @> facts AND at = coalesce(moment, at)
        );
        END""",
    ),
    (
        "append_entry(deed text, file integer, facts text, OUT entry integer, OUT moment text)",
        "VOLATILE",
        """BEGIN
        IF NOT is_director() AND NOT (
            deed IN ('decided', 'revealed', 'noted', 'removed note', 'recused')
            AND EXISTS (SELECT FROM assignments WHERE applicant = file AND person = me())
            AND jsonb_typeof(facts::jsonb) = 'object' AND length(facts) < 1000
        ) THEN
            RAISE insufficient_privilege;
        END IF;
        SELECT * INTO entry, moment FROM chain_entry(deed, file, facts);
        END""",
    ),
]

_INTERNAL = [
    (
        # The hash is that of record.chain_hash.
        "chain_entry(deed text, file integer, facts text, OUT entry integer, OUT moment text)",
        "VOLATILE",
        """DECLARE link text; part text; joined text := '';
        BEGIN
        -- Waiters for this lock are served in turn; waiters for the row below are not.
        PERFORM pg_advisory_xact_lock(1397905207);
        SELECT entries + 1, head INTO entry, link FROM workspace FOR UPDATE;
        moment := to_char(clock_timestamp() AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US')
            || '+00:00';
        FOREACH part IN ARRAY ARRAY[
            link, entry::text, moment, session_user::text, deed, coalesce(file::text, ''), facts
        ] LOOP
            joined := joined || length(part) || ':' || part;
        END LOOP;
        link := encode(sha256(convert_to(joined, 'UTF8')), 'hex');
        INSERT INTO record VALUES (entry, moment, session_user, deed, file, facts, link);
        UPDATE workspace SET entries = entry, head = link;
        END""",
    ),
    (
        "refuse_change() RETURNS trigger",
        "VOLATILE",
        "BEGIN RAISE insufficient_privilege USING MESSAGE = 'The record is append-only.'; END",
    ),
    (
        "require_deed() RETURNS trigger",
        "VOLATILE",
        """BEGIN
        IF NOT is_director() AND 1 <> (
            SELECT count(*) FROM (
                SELECT applicant, version FROM decisions
                UNION ALL SELECT applicant, version FROM reveals
                UNION ALL SELECT applicant, version FROM recusals
            ) AS deeds WHERE applicant = NEW.applicant AND version = NEW.number
        ) THEN
            RAISE insufficient_privilege USING MESSAGE = 'An entry must record something done.';
        END IF;
        RETURN NULL;
        END""",
    ),
    (
        "add_reader(file integer, reason text) RETURNS void",
        "VOLATILE",
        """DECLARE chosen text;
        BEGIN
        SELECT login INTO chosen FROM readers
        WHERE login NOT IN (
            SELECT person FROM assignments WHERE applicant = file
            UNION ALL SELECT person FROM recusals WHERE applicant = file
        )
        ORDER BY (SELECT count(*) FROM assignments WHERE person = login), login LIMIT 1;
        IF FOUND THEN
            INSERT INTO assignments VALUES (file, chosen);
            PERFORM chain_entry(
                'assigned', file, jsonb_build_object('reader', chosen, 'reason', reason)::text
            );
        END IF;
        END""",
    ),
    (
        "call_third_reader() RETURNS trigger",
        "VOLATILE",
        """BEGIN
        IF EXISTS (SELECT FROM disputes WHERE applicant = NEW.applicant) THEN
            PERFORM add_reader(NEW.applicant, 'two readers disagree');
        END IF;
        RETURN NULL;
        END""",
    ),
    (
        "replace_reader() RETURNS trigger",
        "VOLATILE",
        """BEGIN
        DELETE FROM assignments WHERE applicant = NEW.applicant AND person = NEW.person;
        IF FOUND THEN
            PERFORM add_reader(NEW.applicant, 'conflict of interest');
        END IF;
        RETURN NULL;
        END""",
    ),
]

# A dispute: a file's only two readers have both decided, differently, and the office has not.
_VIEWS = """
CREATE VIEW readers AS
    SELECT DISTINCT pg_get_userbyid(member)::text AS login FROM pg_auth_members
    WHERE roleid = to_regrole('{readers}') AND NOT admin_option;
CREATE VIEW disputes AS
    SELECT applicant, stage FROM (
        SELECT DISTINCT ON (applicant, stage, slot) applicant, stage, slot, outcome
        FROM (
            SELECT *, CASE WHEN NOT for_office THEN person END AS slot FROM decisions
            WHERE for_office OR EXISTS (
                SELECT FROM assignments AS given
                WHERE given.applicant = decisions.applicant AND given.person = decisions.person
            )
        ) AS slots
        ORDER BY applicant, stage, slot, version DESC
    ) AS latest
    WHERE outcome <> 'skip'
    GROUP BY applicant, stage
    HAVING count(DISTINCT outcome) = 2 AND bool_and(slot IS NOT NULL)
        AND 2 = (SELECT count(*) FROM assignments WHERE applicant = latest.applicant);
"""

_TRIGGERS = """
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON record
    EXECUTE FUNCTION refuse_change();
CREATE CONSTRAINT TRIGGER truthful AFTER INSERT ON record INITIALLY DEFERRED FOR EACH ROW
    WHEN (NEW.action IN ('decided', 'revealed', 'recused')) EXECUTE FUNCTION require_deed();
CREATE TRIGGER third_reader AFTER INSERT ON decisions FOR EACH ROW
    WHEN (NOT NEW.imported) EXECUTE FUNCTION call_third_reader();
CREATE TRIGGER replacement AFTER INSERT ON recusals FOR EACH ROW
    EXECUTE FUNCTION replace_reader();
"""

# Readers get no hash: an outcome could be found by trying each one against it.
_GRANTS = """
GRANT USAGE ON SCHEMA second_reader TO {readers};
GRANT EXECUTE ON FUNCTION me TO {readers};
GRANT SELECT (format, entries, restored, unswept, column_map, bundle_digest, bundle_stage)
    ON workspace TO {readers};
GRANT SELECT (number, action, applicant) ON record TO {readers};
GRANT SELECT ON applicants, submissions, documents, search, derived, assignments, resolutions
    TO {readers};
GRANT SELECT, INSERT ON decisions, reveals, recusals TO {readers};
GRANT SELECT, INSERT, DELETE ON notes, settings TO {readers};
"""

_OWN = "person = me()"


def _assigned(key: str) -> str:
    return (
        "EXISTS (SELECT FROM assignments AS given"
        f" WHERE given.applicant = {key} AND given.person = me())"
    )


def _recorded(action: str, facts: tuple[str, ...], at: str = "NULL") -> str:
    pairs = ", ".join(f"'{column}', {column}" for column in facts)
    detail = f"jsonb_build_object({pairs})"
    return f"{_OWN} AND just_recorded(version, applicant, '{action}', {detail}, {at})"


_VISIBLE = {
    "applicants": _assigned("applicants.key"),
    "submissions": _assigned("submissions.applicant"),
    "documents": _assigned("documents.applicant"),
    "search": _assigned("search.rowid"),
    "derived": _assigned("derived.applicant")
    + " AND (kind = 'neighbours' OR kind IN ('assessment', 'explanation')"
    " AND has_seen(applicant, (SELECT bundle_stage FROM workspace)))",
    "decisions": _assigned("decisions.applicant")
    + f" AND ({_OWN} AND NOT for_office OR has_seen(applicant, stage))",
    "notes": _assigned("notes.applicant") + f" AND ({_OWN} OR may_read_note(applicant, person))",
    "resolutions": "has_seen(applicant, stage)",
    "reveals": _OWN,
    # Naming the files first spares a call of has_seen for every other row.
    "assignments": f"{_OWN} OR applicant IN (SELECT my_files()) AND has_seen(applicant, NULL)",
    "recusals": f"{_OWN} OR has_seen(applicant, NULL)",
    "settings": f"person = '' OR {_OWN}",
    "record": f"{_OWN} OR applicant IS NULL OR action IN ('assigned', 'erased')"
    " OR action <> 'resolved' AND has_seen(applicant, NULL)",
}

_INSERTABLE = {
    "decisions": "NOT for_office AND NOT imported"
    " AND (outcome IS NULL OR outcome IN ('yes', 'no', 'waitlist', 'withdrawn', 'skip')) AND "
    + _recorded("decided", ("stage", "outcome", "for_office", "blind"), "at"),
    "reveals": _recorded("revealed", ("stage",)),
    "recusals": _recorded("recused", ()),
    "notes": _recorded("noted", (), "at"),
    "settings": _OWN,
}


def upgrade(op: Operations) -> None:
    connection = op.get_bind()
    directors = connection.exec_driver_sql("SELECT current_user").scalar_one()
    readers = directors.removesuffix("directors") + "readers"
    statements = [
        _SEARCH,
        _ME,
        _VIEWS.format(readers=readers),
        *(
            f"ALTER TABLE {table} ALTER {column} SET STATISTICS 0"
            for table, columns in _UNSAMPLED.items()
            for column in columns
        ),
        *(
            f"CREATE FUNCTION {signature} LANGUAGE plpgsql {volatility} SECURITY DEFINER"
            f" SET search_path = second_reader, pg_temp AS $$ {body} $$"
            for signature, volatility, body in (*_FOR_READERS, *_INTERNAL)
        ),
        "REVOKE ALL ON ALL FUNCTIONS IN SCHEMA second_reader FROM PUBLIC",
        *(
            f"GRANT EXECUTE ON FUNCTION {signature.partition('(')[0]} TO {readers}"
            for signature, _, _ in _FOR_READERS
        ),
        _TRIGGERS,
        _GRANTS.format(readers=readers),
        *(f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY" for table in _VISIBLE),
        *(f"CREATE POLICY see ON {t} FOR SELECT USING ({rule})" for t, rule in _VISIBLE.items()),
        *(
            f"CREATE POLICY add ON {table} FOR INSERT WITH CHECK ({rule})"
            for table, rule in _INSERTABLE.items()
        ),
        *(f"CREATE POLICY remove ON {t} FOR DELETE USING ({_OWN})" for t in ("notes", "settings")),
    ]
    connection.exec_driver_sql(";\n".join(statements))
