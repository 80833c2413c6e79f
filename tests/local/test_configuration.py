"""Settings from flags, variables and files, and what a person is told about a bad one."""

import os
import subprocess
from ipaddress import ip_network
from pathlib import Path

import pytest

from cluster.configuration import BadSettingError, as_environment, flag_of, load_settings, misspelt_variables
from cluster.settings_reference import with_current_table
from loadtest.own_cluster import STARSHARD
from shared.settings import Settings


@pytest.fixture
def config(tmp_path: Path) -> Path:
    return tmp_path / "starshard.toml"


def starshard(*arguments: str, **variables: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([*STARSHARD, *arguments], env=os.environ | variables, capture_output=True, text=True)


def test_a_flag_beats_a_variable_which_beats_the_file(config: Path) -> None:
    config.write_text("port = 1\nadmin_port = 1\ngateways = 1\nsystems = 1\n")
    variables = {"STARSHARD_PORT": "2", "STARSHARD_ADMIN_PORT": "2", "STARSHARD_SYSTEMS": ""}
    settings = load_settings({"port": "3", "admin_port": None}, variables | {"STARSHARD_CONFIG": str(config)})
    assert (settings.port, settings.admin_port, settings.systems) == (3, 2, 1)
    assert settings.warm_shards == Settings().warm_shards


def test_a_file_saved_on_windows_is_read_and_its_paths_start_beside_it(config: Path) -> None:
    config.write_bytes('\ufeffdata = "galáxia"\r\ncache_dir = "~/c"\r\nport = 8000\r\n'.encode())
    settings = load_settings({}, {}, config)
    assert (settings.data, settings.cache_dir, settings.port) == (config.parent / "galáxia", Path.home() / "c", 8000)


@pytest.mark.parametrize("text", ["10.0.0.0/8, ::1,", '["10.0.0.0/8", "::1"]'])
def test_a_list_in_a_variable(text: str) -> None:
    proxies = load_settings({}, {"STARSHARD_TRUSTED_PROXIES": text}).trusted_proxies
    assert proxies == (ip_network("10.0.0.0/8"), ip_network("::1"))


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (b"warm_shard = 1", "unknown setting 'warm_shard' in .*starshard.toml; did you mean warm_shards"),
        (b"admin-port = 1", "did you mean admin_port"),
        (b"[server]\nport = 1", r"section \[server\]"),
        (b"port = 70000", "bad port 70000 from .*starshard.toml: .*65535"),
        (b"port = true", "bad port from .*not a switch"),
        (b"linger_s = nan", "bad linger_s nan"),
        (b'ore = "lots"', "bad ore 'lots' .*'frequent'"),
        (b'data = ""', "bad data .*empty"),
        (b'trusted_proxies = ["::1", "proxy"]', "bad trusted_proxies 'proxy'"),
        (b"\nhost = localhost", "not valid TOML.*line 2"),
        ("port = 1".encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_a_bad_file_is_explained(config: Path, content: bytes, told: str) -> None:
    config.write_bytes(content)
    with pytest.raises(BadSettingError, match=told):
        load_settings({}, {}, config)


def test_a_misspelt_variable_is_noticed_but_not_those_of_kubernetes() -> None:
    variables = dict.fromkeys(["STARSHARD_WARM_SHARD", "STARSHARD_SERVICE_HOST", "STARSHARD_PORT", "PORT"], "1")
    assert misspelt_variables(variables) == {"STARSHARD_WARM_SHARD": "STARSHARD_WARM_SHARDS"}


def test_settings_reach_a_child_unchanged() -> None:
    settings = Settings(
        data=Path("here"),
        admin_token="sixteen, or more",
        seed=2**64 - 1,
        postgres_pooler=True,
        linger_s=0.1,
        trusted_proxies=["10.0.0.0/8", "::1"],
    )
    loaded = load_settings({}, as_environment(settings))
    assert dict(loaded) == dict(settings) | {"data": Path.cwd() / "here"}
    assert loaded.model_fields_set == settings.model_fields_set | {"cache_dir"}


@pytest.mark.parametrize(
    ("arguments", "variables", "told"),
    [
        (["--port", "http"], {}, "bad port 'http' from --port: "),
        ([], {"STARSHARD_GATEWAYS": "0"}, "bad gateways '0' from STARSHARD_GATEWAYS: "),
        (["--admin-token", "hunter2"], {}, "bad admin_token from --admin-token: "),
        (["--redis-url", "hunter2@localhost"], {}, "bad redis_url: "),
        (["--port", "9000", "--admin-port", "9001", "--gateways", "2"], {}, "port 9000 and admin_port 9001 overlap"),
        (["--config", "absent.toml"], {}, "cannot read absent.toml"),
        (["--preset", "paradise"], {}, "bad preset 'paradise': choose from "),
        (["--prot", "1"], {}, "No such option"),
    ],
)
def test_a_bad_setting_exits_2_with_one_line_and_no_secret(
    tmp_path: Path, arguments: list[str], variables: dict[str, str], told: str
) -> None:
    done = starshard("up", f"--data={tmp_path}", *arguments, **variables)
    assert done.returncode == 2
    (line,) = done.stderr.splitlines()
    assert line.startswith(f"error: {told}")
    assert "hunter2" not in line


def test_every_setting_is_a_flag_of_up() -> None:
    assert set(map(flag_of, Settings.model_fields)) <= set(starshard("up", "--help").stdout.split())


def test_status_without_a_cluster_says_so(tmp_path: Path) -> None:
    done = starshard("status", f"--data={tmp_path}")
    assert done.returncode == 1
    assert done.stderr == f"error: no cluster is running in {tmp_path}; name its folder with --data\n"


def test_the_manual_lists_the_settings_as_they_are() -> None:
    page = (Path(__file__).parents[2] / "docs/configuration.md").read_text(encoding="utf-8")
    assert page == with_current_table(page), "run `make docs`"
