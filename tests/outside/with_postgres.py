"""Runs a command with SHOPSIGN_TEST_POSTGRES naming a private cluster, which is removed afterwards."""

import os
import signal
import subprocess
import sys

from postgres import private_cluster

if __name__ == "__main__":
    # By default these end Python with no clean-up, which would leave the cluster running.
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda number, _frame: sys.exit(128 + number))
    with private_cluster() as cluster:
        sys.exit(subprocess.call(sys.argv[1:], env={**os.environ, "SHOPSIGN_TEST_POSTGRES": cluster.url()}))
