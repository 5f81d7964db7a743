"""Making a world: from soup or a pattern, from a stored one, or from a living one."""
