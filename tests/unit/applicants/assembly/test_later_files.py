import pytest

from reviewer_app.applicants.assembly.later_files import fitted_to
from reviewer_app.cli.main import main
from reviewer_app.core.errors import InputError
from reviewer_app.review.batch import opened_cohort
from tests.unit.applicants.files import TABLE, write

HELD = ["00017", "00018"]


def test_later_decisions_find_ids_that_lost_their_zeros(tmp_path, capsys):
    workspace = str(tmp_path / "cycle")
    later = [["Applicant ID", "Type"], [17, "Deny"], [999, "Admit"]]
    for name, rows in (("a.csv", TABLE), ("b.csv", later)):
        assert main(["import", workspace, str(write(tmp_path, name, rows))]) == 0
    with opened_cohort([workspace], None, input) as (cohort, _):
        applicants = cohort.applicants
    assert (len(applicants), applicants[0].decisions) == (4, {"offer": "no"})
    said = capsys.readouterr().err
    assert "17 was matched to 00017" in said
    assert "No application has the ID 999" in said


def test_applications_whose_ids_lost_their_zeros_are_refused(read):
    with pytest.raises(InputError, match="17 is new, but the workspace has 00017"):
        fitted_to(read([["ID", "Essay"], [17, "Mine."]]), HELD)


def test_decisions_on_nobody_are_refused(read):
    with pytest.raises(InputError, match="only decisions"):
        fitted_to(read([["ID", "Decision"], [5, "Yes"]]), HELD)


def test_new_applications_pass(read):
    cohort = read([["ID", "Essay"], ["00019", "Mine."]])
    assert fitted_to(cohort, HELD) is cohort
