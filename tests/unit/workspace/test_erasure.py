from dataclasses import replace

import pytest

from reviewer_app.applicants.cohort import Cohort
from reviewer_app.errors import InputError
from reviewer_app.progress import quiet
from reviewer_app.records import Answer, Applicant, Decision, Note, Outcome, Resolution
from reviewer_app.workspace import backups, erasure
from reviewer_app.workspace.opening import open_workspace
from reviewer_app.workspace.verification import load_entries, verify

WORDS = (b"ylophonic", b"uarrington", b"marzipanatelier", b"quixotry", b"vectorbytes", b"urlitzer")


def traces(folder):
    content = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    return {word for word in WORDS if word in content}


@pytest.fixture
def busy(store, cohort):
    """A workspace in which applicant 007 has left every kind of trace."""
    store.decide(Decision("007", "offer", Outcome.NO, "ann"), after=0)
    store.reveal("007", "offer")
    store.save_note(Note("007", "ann", "quixotry"), after=0)
    store.save_note(Note("008", "ann", "Weaker than Zoë Quarrington (007), not 1007."), after=0)
    store.resolve(Resolution("007", "offer", Answer.STANDS, "quixotry", "ann", None, ""), after=0)
    store.put_derived("profile", "v", {"007": b"vectorbytes", "008": b"kept"})
    store.put_derived("neighbours", "v", {"008": b"vectorbytes"})
    store.set_setting("place", {"applicant": "007", "zoom": 2}, personal=True)
    views = {"Zoë Quarrington": {"search": "xylophonic"}, "Law": {"search": "law"}}
    store.set_setting("views", views, personal=True)
    edited = replace(cohort.applicants[0], fields={"PIQ1": "A xylophonic wurlitzer."})
    store.import_cohort(Cohort(cohort.columns, [edited]))
    return store


def test_nothing_is_left_and_the_record_still_verifies(busy, path, request):
    if busy.is_committee:
        server, name = request.getfixturevalue("server"), busy.location.rpartition("/")[2]
        [(number,)] = server.administer(f"SELECT oid FROM pg_database WHERE datname = '{name}'")
        folder = server.data / "base" / str(number)
        server.administer("ANALYZE", name)
        server.administer("CHECKPOINT")
    else:
        folder = path.parent
        backups.back_up(busy.database, "by hand")
    assert traces(folder) == set(WORDS)

    erasure.erase(busy.database, "ann", ["007"], quiet)

    if busy.is_committee:
        server.administer("CHECKPOINT")
    assert traces(folder) == set()
    assert busy.roster().ids == ["008", "NA"]
    assert (busy.search("xylophonic"), busy.search("robotics")) == (set(), {"008", "NA"})
    assert [note.text for note in busy.notes()] == ["Weaker than [erased] ([erased]), not 1007."]
    assert busy.setting("place", personal=True) == {"applicant": "", "zoom": 2}
    assert busy.setting("views", personal=True) == {"[erased]": {}, "Law": {"search": "law"}}
    assert busy.derived("profile", "v") == {"008": b"kept"}
    assert busy.read(verify, quiet).fault == ""
    last = busy.read(load_entries)[-1]
    assert (last.action, last.applicant_id) == ("erased", None)


def test_one_unknown_id_erases_nobody(store):
    with pytest.raises(InputError, match=r"ID 7 .* Nobody was erased"):
        erasure.erase(store.database, "ann", ["007", "7"], quiet)
    assert len(store.roster().ids) == 3


def test_a_key_is_never_used_again(store, cohort):
    keys = store.roster().keys
    erasure.erase(store.database, "ann", ["NA"], quiet)
    store.import_cohort(cohort)
    assert store.roster().keys[-1] not in keys


@pytest.mark.parametrize("passphrase", [None, "open sesame"])
def test_a_restore_does_not_bring_anyone_back(file_store, path, passphrase):
    backup = backups.back_up(file_store.database, "by hand")
    assert erasure.erase(file_store.database, "ann", ["007"], quiet) == 1
    backups.restore(path, backup, "ann", passphrase)
    assert file_store.roster().ids == ["008", "NA"]
    assert file_store.read(verify, quiet).fault == ""


def test_erasure_reaches_leftovers_and_people_found_only_in_backups(file_store, path, cohort):
    early = backups.back_up(file_store.database, "by hand")
    file_store.import_cohort(
        Cohort(cohort.columns, [Applicant("late", fields={"PIQ1": "quixotry"})])
    )
    backups.restore(path, early, "ann", None)
    for name in (".writing-1", "old.damaged", "unreadable.backup"):
        (backups.folder_of(path) / name).write_bytes(b"quixotry" * 999)
    erasure.erase(file_store.database, "ann", ["late"], quiet)
    assert b"quixotry" not in traces(path.parent)


def test_an_interrupted_erasure_is_finished_on_opening(file_store, path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(erasure, "sweep", lambda database: None)
        erasure.erase(file_store.database, "ann", ["007"], quiet)
    assert traces(path.parent)
    open_workspace(str(path), person="ann").close()
    assert traces(path.parent) == set()
