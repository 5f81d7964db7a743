"""Run every study, and put its figures beside its page: python -m analysis [FOLDER.STUDY ...]

What each prints is kept in runs/studies. A study that has its file there is not run again, so the
same command goes on after a stop. Delete runs/ to begin afresh.
"""

import shutil
import subprocess
import sys
import time
from pathlib import Path

from analysis.estimates import FIGURES

HERE = Path(__file__).parent
PRINTED = Path("runs", "studies")


def all_studies() -> list[str]:
    scripts = [path for path in HERE.glob("*/*.py") if "__main__" in path.read_text("utf-8")]
    return sorted(f"{script.parent.name}.{script.stem}" for script in scripts)


def drawn_figures() -> set[tuple[str, int]]:
    """Return the name of each figure in runs/figures, with the time at which it was drawn."""
    return {(path.name, path.stat().st_mtime_ns) for path in FIGURES.glob("*.png")}


def run_study(name: str) -> bool:
    """Run one study in a process of its own, and return whether it finished."""
    started, earlier = time.monotonic(), drawn_figures()
    command = [sys.executable, "-m", f"analysis.{name}"]
    done = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=False)
    if done.returncode:
        print(done.stdout)
        return False
    (PRINTED / f"{name}.txt").write_text(done.stdout, "utf-8")
    for figure, _ in drawn_figures() - earlier:
        if (shown := HERE / name.split(".")[0] / figure).exists():
            shutil.copyfile(FIGURES / figure, shown)
    print(f"{name} took {(time.monotonic() - started) / 60:.1f} minutes.", flush=True)
    return True


def main(names: list[str]) -> None:
    if unknown := sorted(set(names) - set(all_studies())):
        sys.exit(f"There is no study {unknown[0]}. The studies are: {', '.join(all_studies())}")
    PRINTED.mkdir(parents=True, exist_ok=True)
    waiting = [name for name in names or all_studies() if not (PRINTED / f"{name}.txt").exists()]
    if failed := [name for name in waiting if not run_study(name)]:
        sys.exit(f"These studies failed: {', '.join(failed)}")


if __name__ == "__main__":
    main(sys.argv[1:])
