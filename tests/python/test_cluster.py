import subprocess
from collections.abc import Callable
from pathlib import Path

import grn

Command = Callable[[str], str]
SNAKEFILE = Path(__file__).parents[2] / "workflow" / "Snakefile"
CONFIG = """seeds = 2
dataset = [{ name = "my cells", simulate = { model = "hill", genes = 8 } }]
learner = [{ kind = "consensus" }, { kind = "forest", bootstrap = 2 }, { kind = "ridge" }]
"""


def assert_equals_a_plain_run(out: str) -> None:
    plain, other = grn.run("study.toml", "plain"), grn.load(out)
    assert isinstance(other, grn.Study)
    assert other.summary["aupr"].equals(plain.summary["aupr"])
    assert all(other[job].info["files"] == plain[job].info["files"] for job in plain.info["jobs"])


def test_snakemake(command: Command) -> None:
    Path("study.toml").write_text(CONFIG)
    subprocess.run(
        ["snakemake", "-s", SNAKEFILE, "--cores", "2", "--config", "config=study.toml", "out=spread"], check=True
    )
    assert_equals_a_plain_run("spread")


def test_all_jobs_at_once_in_any_order(command: Command) -> None:
    Path("study.toml").write_text(CONFIG)
    run = ["grn", "run", "study.toml", "--out", "spread"]
    assert subprocess.run([*run, "--collect"]).returncode == 1
    jobs = [subprocess.Popen([*run, "--job", job]) for job in command("run study.toml --list-jobs").splitlines()]
    assert [job.wait() for job in jobs] == [0] * 6
    subprocess.run([*run, "--collect"], check=True)
    assert_equals_a_plain_run("spread")
