"""`make bench`: prints each figure beside its target. It measures; only a wrong order makes it fail."""

import argparse
import os
import platform

from tests.bench import (
    browser,
    by_index,
    engine,
    experiments,
    flow,
    interleaving,
    recording,
    recording_keras,
    release,
    repository,
    room,
    streaming,
    tfdata_sources,
    weighted,
    worst,
)

SECTIONS = {
    "engine": engine,
    "tfdata-sources": tfdata_sources,
    "streaming": streaming,
    "interleaving": interleaving,
    "grain": by_index,
    "weighted": weighted,
    "browser": browser,
    "flow": flow,
    "experiments": experiments,
    "repository": repository,
    "recording": recording,
    "recording-keras": recording_keras,
    "room": room,
    "worst": worst,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--python", required=True, help="an interpreter that has the frameworks")
parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
args = parser.parse_args()

print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}; release {release.RELEASE}")
with release.checked_out() as released:
    for section in args.only:
        for what, value, unit, target in SECTIONS[section].measure(args.python, released):
            verdict = ""
            if target:
                sign, bound = target.split()
                met = value >= float(bound) if sign == ">=" else value <= float(bound)
                verdict = f"target {target}: {'met' if met else 'MISSED'}"
            digits = 0 if value >= 100 else 1 if value >= 10 else 2
            print(f"{what:<72}{value:>9.{digits}f} {unit:<4} {verdict}", flush=True)
