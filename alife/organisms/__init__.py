"""Keep a world's organisms: their table, bodies, traits, births, deaths and species.

- `population` is the table, and `records` has the layout of its rows.
- `field` has the cells that organisms live on, and `body/` the cells of each one.
- `trait` says what a trait is. `traits/` and `genome/` have the traits themselves, and
  `heredity` passes them all on at a birth.
"""
