import subprocess
import sys
import zipfile

from installer.bootstrap import ROOT


def test_the_wheel_holds_every_resource_and_migration(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        packed = set(wheel.namelist())

    for folder in ("resources", "reviewer_app/workspace/migrations", "model_export"):
        files = {
            path.relative_to(ROOT).as_posix()
            for path in (ROOT / folder).rglob("[!.]*.*")
            if "__pycache__" not in path.parts
        }
        assert files, folder
        assert files <= packed
