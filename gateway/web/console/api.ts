/** Calls the admin API with the token that this tab holds. */

const KEY = "starshard.admin";

export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export const session = {
  name: "",
  scopes: [] as string[],
  onRefused: () => {},
  get token(): string {
    return sessionStorage.getItem(KEY) ?? "";
  },
  set token(token: string) {
    sessionStorage.setItem(KEY, token);
  },
};

export function may(scope: string): boolean {
  return session.scopes.includes(scope);
}

async function request(method: string, path: string, body?: object): Promise<Response> {
  const headers = { Authorization: `Bearer ${session.token}`, "Content-Type": "application/json" };
  const sent = body instanceof Blob ? body : JSON.stringify(body);
  const response = await fetch(`api/${path}`, { method, headers, body: sent }).catch(() => {
    throw new ApiError("The gateway does not answer.", 0);
  });
  if (response.ok) return response;
  if (response.status === 401) session.onRefused();
  const { detail = response.status === 413 ? "It is too large." : response.statusText } = await response
    .json()
    .catch(() => ({}));
  const describe = ({ loc, msg }: { loc: string[]; msg: string }) =>
    [...loc.slice(1, 2), msg.replace("Value error, ", "")].join(": ");
  throw new ApiError(Array.isArray(detail) ? detail.map(describe).join("; ") : detail, response.status);
}

export async function call<T = null>(method: string, path: string, body?: object): Promise<T> {
  const response = await request(method, path, body);
  return response.status === 204 ? (null as T) : response.json();
}

/** Empty values are left out. */
export function get<T>(path: string, query: Record<string, string> = {}): Promise<T> {
  return call("GET", `${path}?${new URLSearchParams(Object.entries(query).filter(([, value]) => value))}`);
}

export async function download(path: string, fileName: string): Promise<void> {
  const href = URL.createObjectURL(await (await request("GET", path)).blob());
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
