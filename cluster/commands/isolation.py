"""Keeps a command that starts clusters of its own away from the operator's."""

import os

from cluster.configuration import CONFIG_VARIABLE, variable_of
from shared.settings import Settings


def forget_other_clusters(settings: Settings) -> None:
    """Of all settings, children inherit the cache folder alone. Least of all may they touch a given database."""
    for variable in (CONFIG_VARIABLE, *map(variable_of, Settings.model_fields)):
        os.environ.pop(variable, None)
    os.environ[variable_of("cache_dir")] = str(settings.cache_dir.absolute())
