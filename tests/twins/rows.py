"""What some twins work on in place of a table: a list with a plain object for each row."""

from types import SimpleNamespace


def plain(records):
    names = records.dtype.names
    columns = [records[name].tolist() for name in names]
    return [
        SimpleNamespace(**dict(zip(names, row, strict=True))) for row in zip(*columns, strict=True)
    ]
