"""A committee's people. Their roles are memberships of two database roles, and nothing else."""

from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from sqlalchemy import Connection, text

from reviewer_app.errors import InputError
from reviewer_app.workspace import assignments, record

_LONGEST_LOGIN_BYTES = 63

_OWNER = text("SELECT pg_get_userbyid(nspowner) FROM pg_namespace WHERE nspname = 'second_reader'")
_MEMBERS = text(
    "SELECT pg_get_userbyid(member) FROM pg_auth_members WHERE roleid = to_regrole(:role)"
)
_UNBOUND = text("SELECT rolsuper OR rolbypassrls OR rolcreaterole FROM pg_roles WHERE rolname = :n")


@dataclass(frozen=True)
class Person:
    login: str
    reads: bool = True  # is given files to read
    directs: bool = False


def create_roles(connection: Connection) -> None:
    """Make the two roles and the directors' schema. The caller becomes the first director."""
    stem = f"second_reader_{uuid4().hex[:12]}"
    connection.exec_driver_sql(
        f"CREATE ROLE {stem}_directors NOLOGIN; CREATE ROLE {stem}_readers NOLOGIN;"
        f" GRANT {stem}_directors TO session_user;"
        f" GRANT {stem}_readers TO {stem}_directors WITH ADMIN OPTION;"
        f" CREATE SCHEMA second_reader AUTHORIZATION {stem}_directors"
    )


def directors_role(connection: Connection) -> str:
    return connection.execute(_OWNER).scalar_one()


def membership(connection: Connection) -> tuple[str, bool, bool] | None:
    """Return the caller's login, whether they are a member and whether a director.

    Return None if the database holds no workspace.
    """
    row = connection.exec_driver_sql(
        "SELECT session_user, has_schema_privilege(oid, 'USAGE'), pg_has_role(nspowner, 'USAGE')"
        " FROM pg_namespace WHERE nspname = 'second_reader'"
    ).first()
    return None if row is None else (row[0], row[1], row[2])


def load_people(connection: Connection) -> list[Person]:
    directors = set(connection.scalars(_MEMBERS, {"role": directors_role(connection)}))
    readers = set(assignments.readers(connection))
    return [Person(one, one in readers, one in directors) for one in sorted(readers | directors)]


def save_person(connection: Connection, director: str, person: Person, password: str) -> None:
    """Add someone, change their roles or, if they have neither role, remove them.

    `password` is needed for a login that the server does not have yet, and resets a member's.
    """
    login = person.login
    if not login or login != login.strip() or len(login.encode()) > _LONGEST_LOGIN_BYTES:
        raise InputError("A login needs 1 to 63 letters, with no space at either end.")
    if login == director and not person.directs:
        raise InputError("You cannot give up directing yourself. Ask another director to do it.")
    before = next((one for one in load_people(connection) if one.login == login), None)
    _prepare_login(connection, person, password, is_member=before is not None)
    before = before or Person(login, reads=False)
    directors = directors_role(connection)
    readers = directors.removesuffix("directors") + "readers"
    for role, had, has, grant in (
        (readers, before.reads, person.reads, "GRANT {} TO {}"),
        (directors, before.directs, person.directs, "GRANT {} TO {} WITH ADMIN OPTION"),
    ):
        if had != has:
            _command(connection, grant if has else "REVOKE {} FROM {}", role, login)
    detail = {"login": login, "reads": person.reads, "directs": person.directs}
    record.append(connection, director, "set roles", detail | {"new_password": bool(password)})
    if before.reads and not person.reads:
        assignments.hand_over(connection, login)


def set_password(connection: Connection, login: str, password: str) -> None:
    # Hashed here, so that the password itself reaches neither the server nor its logs.
    hashed = _driver(connection).pgconn.encrypt_password(
        password.encode(), login.encode(), b"scram-sha-256"
    )
    _command(connection, f"ALTER ROLE {{}} PASSWORD '{hashed.decode()}'", login)


def _prepare_login(connection: Connection, person: Person, password: str, is_member: bool) -> None:
    login = person.login
    unbound = connection.scalar(_UNBOUND, {"n": login})
    if unbound is None:
        if not password:
            raise InputError(f"The server has no login {login} yet. Give a password for it.")
        _command(connection, "CREATE ROLE {} LOGIN", login)
    elif unbound and person.reads and not person.directs:
        raise InputError(
            f"{login} is an administrator of the server, whom a reader's limits would not bind. "
            "Make them a director, or give them an ordinary login."
        )
    elif password and not is_member:
        raise InputError(
            f"The server already has a login {login}, with its own password. Leave the password "
            "empty to add that person, or choose another login."
        )
    if password:
        set_password(connection, login, password)


def _driver(connection: Connection) -> Any:
    return connection.connection.driver_connection


def _command(connection: Connection, statement: str, *names: str) -> None:
    from psycopg import sql

    _driver(connection).execute(sql.SQL(statement).format(*map(sql.Identifier, names)))
