"""The calls of a schedule, made one after another."""


def run(calls, n_steps):
    for _ in range(n_steps):
        for function, arguments, when, make_room in calls:
            while when[0] and function(*arguments):
                make_room()
