"""Cores and memory under a container's or a cluster job's limits, with made-up cgroup files."""

import os
import sys
from types import SimpleNamespace

import proclimits
import pytest

import alife
from alife.jit import threads
from alife.scenario import memory

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="cgroups are Linux's")

GB = 10**9
N_CORES, MEMORY = 16, 64 * GB
JOB = "/slurm/uid_7/job_42"
TASK = f"{JOB}/step_0/task_0"


def version_1(cores, size):
    return {
        "cpu.cfs_quota_us": int(cores * 100_000) if cores else -1,
        "cpu.cfs_period_us": 100_000,
        "memory.limit_in_bytes": size or 2**63 - 4096,
        "memory.usage_in_bytes": 1000,
    }


def version_2(cores, size):
    return {
        "cpu.max": f"{int(cores * 100_000) if cores else 'max'} 100000",
        "memory.max": size or "max",
        "memory.current": 1000,
    }


def forget():
    proclimits.clear_cache()
    threads._cpu_quota.cache_clear()
    memory._group_limit.cache_clear()


@pytest.fixture(params=[version_1, version_2])
def join(request, tmp_path, monkeypatch):
    """Puts this process in a group. `limits` has the cores and bytes of it or of groups above."""

    def join(own_group, limits):
        mount = tmp_path / "cgroup"
        own = mount / own_group.lstrip("/")
        own.mkdir(parents=True)
        for folder in (own, *own.parents[: len(own.parts) - len(mount.parts)]):
            group = "/" + "/".join(folder.relative_to(mount).parts)
            for name, value in request.param(*limits.get(group, (None, None))).items():
                (folder / name).write_text(f"{value}\n")
        is_old = request.param is version_1
        kind = "cgroup cgroup rw,cpu,memory" if is_old else "cgroup2 cgroup2 rw"
        system_files = {
            "_PROC_SELF_CGROUP": f"{'3:cpu,memory' if is_old else '0:'}:{own_group}",
            "_PROC_SELF_MOUNTINFO": f"30 20 0:26 / {mount} rw - {kind}",
            "_PROC_MEMINFO": f"MemTotal: {MEMORY // 1024} kB",
            "_SYS_CPU_ONLINE": f"0-{N_CORES - 1}",
        }
        for name, text in system_files.items():
            (tmp_path / name).write_text(f"{text}\n")
            monkeypatch.setattr(f"proclimits._cgroup.{name}", tmp_path / name)
        forget()

    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(N_CORES))
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=MEMORY))
    yield join
    forget()


@pytest.mark.parametrize(
    ("own_group", "limits", "meant"),
    [
        (TASK, {}, (N_CORES, MEMORY)),
        ("/", {"/": (2, GB)}, (2, GB)),
        (TASK, {TASK: (3, 2 * GB)}, (3, 2 * GB)),
        (TASK, {JOB: (4, 8 * GB)}, (4, 8 * GB)),
        (TASK, {JOB: (4, 8 * GB), TASK: (6, 2 * GB)}, (4, 2 * GB)),
        (TASK, {JOB: (0.5, None)}, (1, MEMORY)),
        (TASK, {JOB: (2.5, None)}, (3, MEMORY)),
        (TASK, {JOB: (100, 1000 * GB)}, (N_CORES, MEMORY)),
    ],
)
def test_the_tightest_limit_holds(join, own_group, limits, meant):
    join(own_group, limits)
    assert (threads.n_cores(), memory.memory_limit()) == meant


def test_affinity_holds_below_a_quota(join, monkeypatch):
    join(TASK, {JOB: (4, None)})
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 5})
    assert threads.n_cores() == 2


def test_the_quota_is_read_once(join, monkeypatch):
    join(TASK, {JOB: (4, None)})
    threads.n_cores()
    monkeypatch.delattr(proclimits, "get_cpu_limit")
    assert threads.n_cores() == 4


def test_a_field_too_large_for_the_job_is_refused(join):
    join(TASK, {JOB: (None, GB)})
    with pytest.raises(alife.InputError, match=r"there is 1\.0 GB"):
        alife.World({"world": {"width": 3001, "height": 1500}})
