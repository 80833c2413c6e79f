"""Sets up one process's log: a JSON object a line, on standard error."""

import logging
import sys
from collections import deque
from typing import Any

import structlog

UNSHARED_LINES: deque[str] = deque(maxlen=500)
"""For the galaxy's shared tail."""


def _keep_for_tail(_logger: object, _method: str, line: Any) -> Any:
    UNSHARED_LINES.append(line)
    return line


def start_logging(role: str, level: str) -> None:
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            lambda _logger, _method, event: {**event, "role": role},
            structlog.processors.format_exc_info,
            structlog.processors.JSONRenderer(),
            _keep_for_tail,
        ],
        wrapper_class=structlog.make_filtering_bound_logger(logging.getLevelNamesMapping()[level.upper()]),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
    )
