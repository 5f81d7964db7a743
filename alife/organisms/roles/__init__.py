"""Describe the roles that a body's cells can have, and the substances that they convert.

- `table` has the rows that say what each role does, and `keys` lets a scenario add its own.
- `chemistry` lists a world's substances, and the conversions between them.
"""
