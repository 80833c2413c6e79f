/** Small values in the browser's local storage, which may be missing, full or forbidden. */

export function load(key: string): unknown {
  try {
    return JSON.parse(localStorage.getItem(`starshard.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/** Returns whether it will still be there after a reload. */
export function save(key: string, value: unknown): boolean {
  try {
    localStorage.setItem(`starshard.${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function loadList(key: string): unknown[] {
  const list = load(key);
  return Array.isArray(list) ? list : [];
}
