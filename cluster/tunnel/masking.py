"""Takes the secrets out of a frame, before anything is shown or written."""

import re
from collections import deque
from typing import Any, NamedTuple

from cluster.tunnel.frames import Frame, Part, Side, join, split
from shared.protocol import codec, limits
from shared.protocol.reasons import Reason
from shared.protocol.registry import BY_NAME
from shared.protocol.state import Goodbye

MASK = "*" * 16
"""As long as the shortest token, so that a masked `hello` still decodes."""
_SHORTEST_SOUGHT, _MOST_SOUGHT, _MOST_OUTLINED = 6, 64, 20
_QUOTED_VALUE = re.compile(r"(Invalid (?:enum )?value |there is no intent ).*?(?= - at `\$[\w.\[\]]*`$|$)", re.DOTALL)
_FIELD_NAMES = {name for kind in BY_NAME.values() for name in kind.__struct_fields__}
_TYPE_NAMES = {
    int: "integer",
    float: "number",
    bool: "boolean",
    type(None): "null",
    str: "text",
    bytes: "bytes",
    list: "list",
    dict: "map",
}


class Withheld(NamedTuple):
    """Stands for a frame that does not decode. A secret could be anywhere in it, so none of its values is kept."""

    fault: str


class Masker:
    def __init__(self) -> None:
        self._sought: deque[str] = deque(maxlen=_MOST_SOUGHT)

    def learn(self, secret: object) -> None:
        """From now on it is masked in any text, such as a line of chat that it was pasted into."""
        if isinstance(secret, str) and len(secret) >= _SHORTEST_SOUGHT and secret not in self._sought:
            self._sought.append(secret)

    def mask(self, frame: Frame, side: Side) -> Frame | Withheld:
        """The very same frame, if it holds no secret."""
        try:
            parts = split(frame, side)
        except ValueError as error:
            return Withheld(str(error))
        has_secrets = False
        for part in parts:
            for name in part.kind.SECRETS if part.kind else ():
                has_secrets = True
                self.learn(part.fields.get(name))
        if side == "client" and (fault := _fault_of(frame, parts)):
            return Withheld(f"{fault}; it has {_outline(parts[0]) if parts else 'nothing'}")
        masked = [Part(part.name, self._masked_fields(part, side)) for part in parts]
        # One with secrets is always written anew, as JSON may give a key twice.
        return join(masked, side, isinstance(frame, bytes)) if has_secrets or masked != parts else frame

    def _masked_fields(self, part: Part, side: Side) -> dict[str, Any]:
        kind, fields = part.kind, {}
        for name, value in part.fields.items():
            if kind is None:
                fields[name] = self.scrub(value)
            elif name in kind.SECRETS or (side == "client" and name not in kind.__struct_fields__):
                fields[self.scrub(name)] = value and MASK  # an unknown one may be a misspelt secret
            else:
                fields[name] = self.scrub(value)
        is_complaint = kind is Goodbye and fields.get("reason") in (Reason.MALFORMED, Reason.UNSUPPORTED)
        if is_complaint and isinstance(fields.get("detail"), str):
            fields["detail"] = _unquoted(fields["detail"])
        return fields

    def scrub(self, value: Any) -> Any:
        if isinstance(value, str):
            for secret in sorted((each for each in self._sought if each in value), key=len, reverse=True):
                value = value.replace(secret, MASK[: len(secret)])
        elif isinstance(value, list):
            return [self.scrub(each) for each in value]
        elif isinstance(value, dict):
            return {self.scrub(key): self.scrub(each) for key, each in value.items()}
        return value


def _fault_of(frame: Frame, parts: list[Part]) -> str | None:
    """What the gateway's own checks hold against a client's frame."""
    data = frame if isinstance(frame, bytes) else frame.encode()
    if len(data) > limits.MAX_FRAME_BYTES:
        return f"a frame holds at most {limits.MAX_FRAME_BYTES} bytes"
    if parts and parts[0].kind is None:
        return "there is no such intent"
    try:
        (codec.decode_intent if isinstance(frame, bytes) else codec.decode_json_intent)(data)
    except codec.ProtocolError as error:
        return _unquoted(str(error))
    return None


def _unquoted(fault: str) -> str:
    return _QUOTED_VALUE.sub(rf"\1{MASK}", fault)


def _outline(part: Part) -> str:
    entries = []
    for name, value in list(part.fields.items())[:_MOST_OUTLINED]:
        size = f"({len(value)})" if isinstance(value, str | bytes | list | dict) else ""
        entries.append(f"{name if name in _FIELD_NAMES else '?'}={_TYPE_NAMES[type(value)]}{size}")
    return " ".join(entries) or "no fields"
