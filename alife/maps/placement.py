"""Decides where on the field a map lies: at its own coordinates, or stretched over all of it."""

from alife.errors import InputError
from alife.maps.raster import Coordinates, Raster
from alife.scenario.schema.geography import Placement
from alife.terms import Array

NEARLY_ROUND = 350  # degrees, from which a grid counts as going round the world
NARROWEST_WORLD = 28e6  # metres across a map of the whole Earth, in the usual projections
STRETCHED = "stretched over the whole field."


def lay(
    values: Array, where: Coordinates | None, placement: Placement, outside: float
) -> tuple[Raster, str]:
    """Return the values in their place, and the end of a sentence that says how they were laid."""
    if where is None and placement == "degrees":
        raise InputError(
            "it does not say where it lies, so it cannot be laid in degrees. Leave out "
            "geography.placement, or give a GeoTIFF or an ASCII grid with its corner and cell size."
        )
    if where is None or placement == "stretch":
        return Raster(values), STRETCHED
    is_auto = placement == "auto"
    if is_auto and not _goes_round(where):
        can_be_laid = where.projection or _fits_the_earth(where)
        advice = " To lay it at its own place on the Earth, set geography.placement: degrees."
        return Raster(values), STRETCHED + (advice if can_be_laid else "")
    if where.projection:
        from alife.maps.projections import unprojected

        return Raster(unprojected(values, where, outside)), "laid in degrees, from its projection."
    span = (
        f"from {where.west:g} to {where.west + where.width:g} east "
        f"and from {where.north - where.height:g} to {where.north:g} north"
    )
    if not _fits_the_earth(where):
        raise InputError(
            f"it lies {span}, which cannot be degrees. Leave out geography.placement, or export "
            "it in longitude and latitude."
        )
    advice = " If those are not degrees, set geography.placement: stretch." if is_auto else ""
    raster = Raster(values, where.west, where.north, where.width, where.height)
    return raster, f"laid in degrees, {span}.{advice}"


def _goes_round(where: Coordinates) -> bool:
    if where.projection:
        return where.width * where.metres >= NARROWEST_WORLD
    return _fits_the_earth(where) and where.width >= NEARLY_ROUND


def _fits_the_earth(where: Coordinates) -> bool:
    """Return whether the coordinates can be degrees.

    A cell that is centred on a pole reaches past it, and a last column may repeat the first.
    Some tools give the centre of such a grid's corner cell as its corner.
    """
    is_pole_to_pole = abs(where.height - where.dy - 180) < 0.1
    top = 90 + max(1, where.dy * (1.01 if is_pole_to_pole else 0.51))
    return (
        abs(where.west) <= 360 + where.dx
        and where.width <= 360 + max(2, where.dx * 1.01)
        and -top <= where.north - where.height < where.north <= top
    )
