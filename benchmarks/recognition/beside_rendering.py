"""Whether a reading worker with a backlog slows the rendering of a page.

python -m benchmarks.recognition.beside_rendering
"""

import os
import time
from statistics import median

from benchmarks import harness
from benchmarks.long_page import time_page_render
from benchmarks.page_edit import run_site
from benchmarks.recognition.dictionary import CLIPS, open_indexed_dictionary

SIGNS, ROUNDS, RENDERS = 200, 2, 2


def main() -> None:
    harness.configure_django()
    from django.contrib.auth.models import User

    from apps.jobs.models import Job

    times: dict[str, list[float]] = {"off": [], "on": []}
    with open_indexed_dictionary(CLIPS):
        for switch in [*times] * ROUNDS:
            os.environ["SANKETVAANI_READING"] = switch
            with run_site():
                user = User.objects.filter(is_superuser=True).earliest("id")
                time_page_render(user, 50, time.time_ns())  # which also leaves video to read
                while switch == "on" and not Job.objects.filter(cluster="reading", state="running").exists():
                    time.sleep(0.2)
                times[switch] += [time_page_render(user, SIGNS, time.time_ns())[0] for _ in range(RENDERS)]
    for switch, seconds in times.items():
        print(
            f"Reading {switch}: {median(seconds):.1f} s, the median of", *(f"{each:.1f}" for each in seconds)
        )


if __name__ == "__main__":
    main()
