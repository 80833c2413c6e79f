"""Printing a recording again."""

import gzip
import json

import pytest
from typer.testing import CliRunner

from cluster.cli import app
from cluster.tunnel.recording import Event, Recorder, read_recording
from shared.errors import StarshardError
from shared.protocol import codec, intents, state

TOLD = codec.encode_all([state.Chat("Ben", "s1p1", "\x1b[2J\u202eü\n"), state.Blob(b"12345678", bytes(300))])
EVENTS = [
    Event(0.5, "frame", 1, "client", codec.encode(intents.Ping(7))),
    Event(1.25, "frame", 1, "server", TOLD),
    Event(2, "frame", 2, "server", text=codec.to_json(TOLD).decode()),
]


def record(path, most_bytes=1 << 20):
    recorder = Recorder(path, "ws://127.0.0.1:7400/play", most_bytes)
    for event in EVENTS:
        recorder.write(event)
    recorder.close(3)
    return path


@pytest.fixture
def file(tmp_path):
    return record(tmp_path / "play.jsonl")


def printed(file, *flags):
    return CliRunner().invoke(app, ["tunnel", f"--read={file}", *flags], catch_exceptions=False).stdout.splitlines()


def test_it_prints_a_line_a_message_alike_in_both_encodings(file):
    lines = printed(file)
    assert lines[:3] == [
        "    0.500  1 > ping nonce=7",
        r'    1.250  1 < chat name="Ben" world="s1p1" text="\u001b[2J\u202eü\n" reach="galaxy" to=null',
        "    1.250  1 < blob hash=<3132333435363738> data=<0000000000000000... 300 bytes>",
    ]
    assert [line[12:] for line in lines[3:]] == [line[12:] for line in lines[1:3]]
    assert "00" * 300 in printed(file, "--full")[2]


def test_filters(file):
    def names(*flags):
        return [(each["client"], each["type"]) for each in map(json.loads, printed(file, "--json", *flags))]

    assert names("--from=client") == [(1, "ping")]
    assert names("--only=Ping, ch*", "--client=1") == [(1, "ping"), (1, "chat")]
    assert names("--hide=chat", "--hide=ping") == [(1, "blob"), (2, "blob")]
    with pytest.raises(Exception, match="did you mean chat"):
        names("--only=chatt")


def test_a_recording_reads_the_same_gzipped_or_saved_by_an_editor(file, tmp_path):
    (tmp_path / "saved").write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert printed(tmp_path / "saved") == printed(record(tmp_path / "play.gz")) == printed(file)


@pytest.mark.parametrize(
    ("spoil", "whole", "words"),
    [
        (lambda data: b"", 0, "is not a recording"),
        (lambda data: b"\x89PNG\r\n" + data, 0, "is not a recording"),
        (lambda data: data.replace(b'recording":1', b'recording":2'), 0, "needs a newer release"),
        (lambda data: data[:-60], 2, "is cut off in line 4"),
        (lambda data: b"".join(data.splitlines(True)[:-1]), 3, "is cut off after line 4"),
        (lambda data: data.replace(b'"server"', b'"other"'), 1, "line 3 is damaged"),
        (lambda data: gzip.compress(data)[:40], 0, "is cut off"),
    ],
)
def test_a_spoilt_one_gives_what_is_whole_and_then_the_cause(file, spoil, whole, words):
    file.write_bytes(spoil(file.read_bytes()))
    events = []
    with pytest.raises(StarshardError, match=words):
        events.extend(read_recording(file))
    assert events == EVENTS[:whole]


def test_a_recording_is_private_replaces_nothing_and_ends_at_its_limit(file, tmp_path):
    assert file.stat().st_mode & 0o777 == 0o600
    with pytest.raises(StarshardError, match="File exists"):
        record(file)
    assert printed(record(tmp_path / "short", 300))[1:] == [
        "    1.250  - - [end] the recording has reached its size limit"
    ]
