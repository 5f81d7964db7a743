"""Read and set Mesa's clock, so that a loaded or copied world resumes at the right time.

The clock is `steps`, from Mesa 3.4 on also `time`, and from 3.5 on a list of events that drives
both. Mesa has no public way to set it, so this uses the private parts of that list.
"""

import math

import mesa


def time_at(model: mesa.Model, step: int) -> float:
    """Return a Mesa model's time at the moment when `step` steps are complete.

    Within a step this differs from `model.time`, since Mesa counts a step as soon as it begins.
    """
    return float(getattr(model, "time", model.steps) - (model.steps - step))


def set_clock(model: mesa.Model, step: int, time: float) -> None:
    """Set a Mesa model's step count and time, and schedule its next step at the next whole time."""
    model.steps = step
    if hasattr(model, "time"):
        model.time = time
    stepper = getattr(model, "_default_schedule", None)
    if stepper is not None and stepper._current_event is not None:
        stepper._current_event.cancel()
        stepper._schedule_next(math.floor(time) + 1.0)


def only_steps(model: mesa.Model) -> bool:
    """Return whether a Mesa model has nothing scheduled but its steps, and has no subscribers."""
    if not hasattr(model, "_default_schedule"):
        return True
    is_observed = any(model.subscribers.values())
    return model._default_schedule.is_active and len(model._event_list) == 1 and not is_observed


def skip_events(model: mesa.Model, until: float) -> None:
    """Drop the events that a user has scheduled in a Mesa model up to the time `until`.

    They are not run. An event that recurs still comes at its usual times after that.
    """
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
