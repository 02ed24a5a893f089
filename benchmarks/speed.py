"""Time each verb beside its peer. Every row runs in a process of its own, so none warms another's caches."""

import argparse
import json
import os
import resource
import subprocess
import sys

from timing import growth, peers

ROWS = peers.ROWS | growth.ROWS


def measured(name: str) -> dict[str, float]:
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    command = [sys.executable, __file__, "--row", name]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, env=environment, check=True).stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="the rows whose names contain any of these words")
    parser.add_argument("--row", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.row:
        first, second = ROWS[options.row]()
        peak = max(
            resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
        )
        print(json.dumps({"first": first, "second": second, "megabytes": peak / 1024}))
        return
    for heads, rows in (
        (("ours", "peer", "times faster"), peers.ROWS),
        (("small", "large", "growth"), growth.ROWS),
    ):
        print(f"\n{'':56}{heads[0] + ' ms':>11}{heads[1] + ' ms':>11}{heads[2]:>14}{'peak MB':>9}")
        for name in (name for name in rows if any(word in name for word in options.only or [""])):
            first, second, megabytes = measured(name).values()
            print(
                f"{name:56}{1e3 * first:11.3f}{1e3 * second:11.3f}{second / first:14.2f}{megabytes:9.0f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
