"""Tell which names of files and folders Windows does not allow."""

import re

_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?", re.I)
_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f]')


def is_a_device(name: str) -> bool:
    """Say whether Windows keeps this name for a device, as it does `con` and `nul.png`."""
    return bool(_DEVICE.fullmatch(name))


def fault_on_windows(name: str) -> str | None:
    """Return the reason why Windows allows no file or folder of this name, if there is one."""
    if is_a_device(name):
        return f'Windows keeps the name "{name}" for a device'
    if found := _FORBIDDEN.search(name):
        return f"Windows allows no {found[0]!r} in a name"
    if name.endswith((".", " ")) and name not in (".", ".."):
        return "Windows allows no name that ends in a dot or a space"
    return None
