"""`python -m gateway.cli`, which is how a service manager starts Fieldpost."""

import sys
from pathlib import Path

from gateway.cli import main

if sys.stderr is None:  # under pythonw.exe, whose task runs in the home
    sys.stdout = sys.stderr = Path("fieldpost.log").open("a", encoding="utf-8", buffering=1)  # noqa: SIM115
if __name__ == "__main__":
    main()
