"""Work around the faults of single versions of Mesa. Each fix does nothing under the others."""

import mesa

if hasattr(mesa.Model, "scenario"):
    from mesa.experimental.scenarios import Scenario as MesaScenario

    class _NoScenario(MesaScenario):
        """This empty Mesa scenario counts as false, so Mesa's Reset button does not pass it on."""

        def __bool__(self) -> bool:
            return False


def hide_mesa_scenario(model: mesa.Model, seed: int) -> None:
    """Keep the Reset button of Mesa 3.5 from passing its own kind of `scenario` to a World."""
    if hasattr(mesa.Model, "scenario"):
        model.scenario = _NoScenario(rng=seed)


def forget_id_counter(model: mesa.Model) -> None:
    """Drop a Mesa model from Mesa 3.3's table of agent ids, so that its memory can be freed."""
    getattr(mesa.Agent, "_ids", {}).pop(model, None)
