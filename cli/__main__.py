"""`python -m itsc.cli`, for when the `itsc` script is not on the PATH."""

from itsc.cli.main import launch

raise SystemExit(launch())
