"""Mesa's clock: `steps`, from 3.4 on `time`, and from 3.5 on a list of events that drives both.

Mesa has no public way to set its clock, so this uses the private parts of that list.
"""

import math

import mesa


def time_at(model: mesa.Model, step: int) -> float:
    """The time, when `step` steps are complete. Mesa counts a step as soon as it begins."""
    return float(getattr(model, "time", model.steps) - (model.steps - step))


def set_clock(model: mesa.Model, step: int, time: float) -> None:
    """The next step is then due at the next whole time."""
    model.steps = step
    if hasattr(model, "time"):
        model.time = time
    stepper = getattr(model, "_default_schedule", None)
    if stepper is not None and stepper._current_event is not None:
        stepper._current_event.cancel()
        stepper._schedule_next(math.floor(time) + 1.0)


def only_steps(model: mesa.Model) -> bool:
    """Whether no event of a user's is to come, and nobody observes the model."""
    if not hasattr(model, "_default_schedule"):
        return True
    is_observed = any(model.subscribers.values())
    return model._default_schedule.is_active and len(model._event_list) == 1 and not is_observed


def skip_events(model: mesa.Model, until: float) -> None:
    """Pass over the user's events up to this time. Those that recur keep their rhythm."""
    if not hasattr(model, "_default_schedule"):
        return
    events = model._event_list
    while not events.is_empty() and events.peek_ahead()[0].time <= until:
        event = events.pop_event()
        model.time = event.time
        for source in model._event_generators - {model._default_schedule}:
            if source._current_event is event:
                function, source.function = source.function, lambda: _do_nothing
                event.execute()  # which counts it, and schedules the next
                source.function = function


def _do_nothing() -> None:
    pass
