"""Runs `starshard chaos`."""

import json
import subprocess

from loadtest.own_cluster import STARSHARD

SHORT = ["--builders=6", "--travellers=6", "--worlds=2", "--repeats=1", "--outage-s=4"]
SHORT_SURVIVAL = [*SHORT, "--survivors=16"]
SHORT_TRADE = [*SHORT, "--traders=12"]


def chaos(*arguments):
    done = subprocess.run([*STARSHARD, "chaos", "--json", *arguments], capture_output=True, text=True)
    assert done.stdout, done.stderr
    return done.returncode, {outcome["fault"]: outcome for outcome in json.loads(done.stdout)["faults"]}
