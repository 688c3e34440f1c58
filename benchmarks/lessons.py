"""The server's time for one frame, while the first slider of each lesson is dragged."""

import time

import numpy as np

from bearing_core.api.encoding import to_json
from bearing_core.jobs.threads import one_thread
from bearing_core.lessons.catalogue import lessons
from bearing_core.lessons.controls import Values, written
from bearing_core.lessons.frames import answer
from bearing_core.lessons.lesson import Lesson

N_FRAMES = 14


def _request(lesson: Lesson, values: Values) -> Values:
    return {"lesson": lesson.key, "values": {name: written(values[name]) for name in values}}


def _milliseconds(lesson: Lesson, values: Values) -> float:
    began = time.process_time()
    to_json(answer(_request(lesson, values)))
    return 1000 * (time.process_time() - began)


def main() -> None:
    one_thread()
    print(f"{'lesson':<11}{'slider':<12}{'first frame':>12}{'median':>9}{'worst':>9}  (CPU ms)")
    for lesson in lessons().values():
        values = {**lesson.defaults, **(lesson.tasks[1].values or {})}
        first = _milliseconds(lesson, values)
        idle = answer(_request(lesson, values))["idle"]
        slider = next(
            control
            for control in lesson.controls.values()
            if control.kind in ("number", "integer") and control.name not in idle
        )
        drag = [
            _milliseconds(lesson, {**values, "starts": (), slider.name: value})
            for value in np.linspace(*slider.span, N_FRAMES)
        ]
        times = f"{first:>12.0f}{np.median(drag):>9.0f}{max(drag):>9.0f}"
        print(f"{lesson.key:<11}{slider.name:<12}{times}")


if __name__ == "__main__":
    main()
