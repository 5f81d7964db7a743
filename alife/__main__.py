"""Run the `alife` command, for `python -m alife`."""

from alife.cli import main

if __name__ == "__main__":
    main()
