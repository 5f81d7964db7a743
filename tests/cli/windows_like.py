"""Make this process refuse what Windows and macOS would. A test installs it as `sitecustomize`."""

import os
import sys
import warnings
from contextlib import suppress
from pathlib import Path, PureWindowsPath

import psutil

ROOT = Path(os.environ["IMITATED_DISK"])
ROOM = 260 - len(r"C:\Users\Ada Lovelace\OneDrive - University\Documents\project")


def fail(reason):
    """End the process, since the code under test might catch an exception."""
    print(f"not portable: {reason}", file=sys.stderr, flush=True)
    os._exit(99)


def on_the_disk(path):
    if isinstance(path, int):
        return None
    path = Path(os.path.normpath(Path(os.fsdecode(path)).absolute()))
    return path if path.is_relative_to(ROOT) else None


def check_new(path):
    name = path.name
    is_device = PureWindowsPath(name).stem.upper() in ("CON", "PRN", "AUX", "NUL", "COM1", "LPT1")
    if is_device or set(name) & set('<>:"\\|?*') or name.endswith((".", " ")):
        fail(f"the name of {path}")
    if len(str(path.relative_to(ROOT))) > ROOM:
        fail(f"the length of {path}")
    with suppress(OSError):
        for other in path.parent.iterdir():
            if other.name != name and other.name.casefold() == name.casefold():
                fail(f"{path} is {other} on a disk that ignores case")


def check_closed(path):
    if path.name == ".lock":  # the library removes it only where that is allowed
        return
    for held in psutil.Process().open_files():
        if Path(held.path).is_relative_to(path):
            fail(f"{held.path} is moved or removed while it is open")


def watch(event, arguments):
    is_new = event == "os.mkdir" or (event == "open" and arguments[2] & os.O_CREAT)
    if is_new and (path := on_the_disk(arguments[0])):
        check_new(path)
    if event == "os.rename" and (path := on_the_disk(arguments[1])):
        check_new(path)
        check_closed(path)
    is_gone = event in ("os.rename", "os.remove", "shutil.rmtree")
    if is_gone and (path := on_the_disk(arguments[0])):
        check_closed(path)
    if event in ("os.fork", "os.forkpty", "os.killpg"):
        fail(event)


sys.addaudithook(watch)
warnings.filterwarnings("ignore", category=EncodingWarning)
warnings.filterwarnings("error", category=EncodingWarning, module="alife")
del os.sched_getaffinity, psutil.Process.rlimit
