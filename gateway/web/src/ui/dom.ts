/** Makes elements. Strings only ever become text nodes, so nothing that a player writes can become markup. */

type Tags = HTMLElementTagNameMap;
export type Child = Node | string | null | false | undefined;

/** spec: a tag and its classes, as in "div.panel.wide". */
export function el<T extends keyof Tags>(
  spec: T | `${T}.${string}`,
  properties: Partial<Omit<Tags[T], "innerHTML" | "outerHTML">> = {},
  ...children: Child[]
): Tags[T] {
  const [tag, ...classes] = spec.split(".");
  const element = Object.assign(document.createElement(tag as T), properties);
  element.classList.add(...classes);
  fill(element, ...children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

export function button(label: Child, onclick: () => void, style: "" | ".main" | ".quiet" = ""): HTMLButtonElement {
  return el(`button.button${style}`, { type: "button", onclick }, label);
}

/** Leaves the page alone if it says that already. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function cssColour(colour: number): string {
  return `#${colour.toString(16).padStart(6, "0")}`;
}

export function enabledIf(isPossible: boolean, element: HTMLButtonElement): HTMLButtonElement {
  return Object.assign(element, { disabled: !isPossible });
}

/** Returns a function to call every frame, which draws whenever what is read has changed. */
export function whenChanged(read: () => unknown, draw: () => void): () => void {
  let drawn: string | null = null;
  return () => {
    const state = JSON.stringify(read());
    if (state === drawn) return;
    drawn = state;
    draw();
  };
}
