"""Reads one value as the format's Java programs do. Each raises `ValueError` with what is wrong."""

import math
import re
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from shared.packs.findings import quoted
from shared.packs.lines import split_fields

T = TypeVar("T")
Read = Callable[[str], T]

_INTEGER = re.compile(r"([+-]?)0*(\d{1,10})")
_FLOAT = re.compile(r"([+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)[fFdD]?")
_HEX = re.compile(r"(?:0[xX]|#)?([0-9a-fA-F]{1,8})")
_LARGEST_FLOAT = float(np.finfo(np.float32).max)


def whole(least: int = -(2**31), most: int = 2**31 - 1) -> Read[int]:
    def read(text: str) -> int:
        if (match := _INTEGER.fullmatch(text)) is None or not -(2**31) <= (value := int(match[1] + match[2])) < 2**31:
            raise ValueError(f"{quoted(text)} is no whole number of 32 bits")
        return min(max(value, least), most)

    return read


def number(least: float = -math.inf, most: float = math.inf) -> Read[float]:
    def read(text: str) -> float:
        if (match := _FLOAT.fullmatch(text)) is None or abs(value := float(match[1])) > _LARGEST_FLOAT:
            raise ValueError(f"{quoted(text)} is no number")
        return single(min(max(value, least), most))

    return read


def single(value: float) -> float:
    """Rounded to 32 bits, and then to the shortest decimal that gives those."""
    return float(str(np.float32(value)))


def within(most: float) -> Read[float]:
    return number(-most, most)


def negated(read: Read[float]) -> Read[float]:
    return lambda text: 0.0 - read(text)


def flag(text: str) -> bool:
    return text.lower() == "true"


def name(text: str) -> str:
    """References go by these, whatever their case."""
    return text.lower()


def names(text: str) -> list[str]:
    return split_fields(text.lower(), "/")


def colour(text: str) -> int:
    if (match := _HEX.fullmatch(text)) is None:
        raise ValueError(f"{quoted(text)} is no colour in hex")
    return int(match[1], 16)


def pair(separator: str) -> Read[tuple[float, float]]:
    def read(text: str) -> tuple[float, float]:
        if len(parts := split_fields(text, separator)) < 2:
            raise ValueError(f"{quoted(text)} is not two numbers with {separator} between them")
        return number()(parts[0]), number()(parts[1])

    return read
