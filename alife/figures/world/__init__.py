"""Draw the figures of the world: maps, populations by place and time, and mechanisms' measures."""
