"""How an operator command finds a cluster and calls its admin API."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cluster.configuration import BadSettingError
from cluster.local.data_folder import DataFolder, RunState
from shared.errors import StarshardError
from shared.settings import Settings

if TYPE_CHECKING:
    import httpx

AdminUrl = Annotated[
    str | None,
    typer.Option(
        "--admin-url",
        envvar="STARSHARD_ADMIN_URL",
        metavar="URL",
        help="Admin address of a remote cluster; needs --admin-token. Unset, the cluster in --data is meant.",
    ),
]


class RefusedError(StarshardError):
    """The API has said why it will not do this."""


@dataclass(frozen=True)
class AdminClient:
    urls: list[str]  # of gateways that serve the same galaxy
    token: str = field(repr=False)
    local: RunState | None = None

    def request(self, method: str, path: str, body: object = None, timeout_s: float = 10) -> Any:
        """The JSON answer, if there is one."""
        with self.stream(method, path, timeout_s, json=body) as response:
            response.read()
        try:
            return None if response.status_code == 204 else response.json()
        except ValueError:
            raise StarshardError(f"{response.url} did not answer in JSON; is it the admin port?") from None

    @contextmanager
    def stream(self, method: str, path: str, timeout_s: float, **body: Any) -> Iterator["httpx.Response"]:
        """The unread, successful answer of the first gateway that takes the connection."""
        import httpx

        headers = {b"Authorization": f"Bearer {self.token}".encode()}
        options = {"timeout": timeout_s, "trust_env": self.local is None}  # no proxy is sent a local cluster's token
        for url in self.urls:
            try:
                with httpx.stream(method, url + path, headers=headers, **options, **body) as response:  # type: ignore[arg-type]
                    _require_success(response, url)
                    yield response
                    return
            except httpx.ConnectError as error:
                failure = f"cannot reach the admin API at {url}: {error}"
            except httpx.LocalProtocolError:  # its message would quote the header
                raise BadSettingError("the admin token holds a line break or ends in a space") from None
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                raise StarshardError(f"no answer from the admin API at {url}: {error}") from None
        raise StarshardError(failure)


def _require_success(response: "httpx.Response", url: str) -> None:
    if response.is_success:
        return
    response.read()
    if response.status_code == 401:
        raise StarshardError(f"the admin API at {url} refused the token")
    with suppress(ValueError, KeyError, TypeError):
        if response.status_code == 422:
            raise BadSettingError("; ".join(map(_describe, response.json()["detail"])))
        if (detail := response.json()["detail"]) != response.reason_phrase:
            raise (RefusedError if response.is_client_error else StarshardError)(str(detail))
    raise StarshardError(f"{url}{response.url.path} answered {response.status_code}: {response.text[:200]}")


def _describe(problem: dict[str, Any]) -> str:
    fields = [part for part in problem["loc"][1:] if isinstance(part, str) and part.isidentifier()]
    message = str(problem["msg"]).removeprefix("Value error, ")
    return f"bad {fields[-1]}: {message[0].lower()}{message[1:]}" if fields else message


def find_cluster(settings: Settings, admin_url: str | None) -> AdminClient:
    if admin_url is None:
        state = DataFolder(settings.data).running_state()
        return AdminClient(state.admin_urls, state.admin_token, state)
    if settings.admin_token is None:
        raise BadSettingError("--admin-url needs --admin-token or STARSHARD_ADMIN_TOKEN")
    url = admin_url if "://" in admin_url else f"http://{admin_url}"
    return AdminClient([url.rstrip("/")], settings.admin_token.get_secret_value())
