"""Define the traits that organisms inherit: the mind level, the body rule and the genes.

The genome is a trait too, and has the package `alife.organisms.genome`. To add a trait, subclass
`alife.organisms.trait.Trait` here, add it to `listed`, and pass it on in
`alife.organisms.heredity`.
"""
