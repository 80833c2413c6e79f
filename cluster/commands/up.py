"""`starshard up`."""

from cluster.options import with_settings
from shared.settings import Settings


@with_settings()
def up(settings: Settings) -> None:
    """Run a whole cluster in the foreground. Ctrl-C saves and stops it."""
    from cluster.local.stack import run_stack

    run_stack(settings)
