export type Child = Node | string;

type Attributes = Record<string, string | undefined>;

/** A new element. Strings become text nodes, so nothing in them is ever read as markup. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: (Child | undefined)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, value);
  }
  element.append(...children.filter((child) => child !== undefined));
  return element;
}

export function button(attributes: Attributes, onClick: () => unknown, ...children: Child[]): HTMLElement {
  const element = el("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", onClick);
  return element;
}

/** An element of index.html. */
export function byId<Type extends HTMLElement = HTMLElement>(id: string): Type {
  const element = document.querySelector<Type>(`#${id}`);
  if (!element) throw new Error(`index.html has no #${id}`);
  return element;
}

/** A child to show. It is built only if no present child has the same key. */
export interface DomPart {
  key: string;
  build(): Element;
}

const keys = new WeakMap<Element, string>();

/** Makes the children match the parts. Unchanged ones are not touched, and so keep focus, text and scroll. */
export function sync(parent: Element, parts: DomPart[]): void {
  const wanted = new Set<string | undefined>(parts.map(({ key }) => key));
  for (const child of [...parent.children]) if (!wanted.has(keys.get(child))) child.remove();
  const present = new Map([...parent.children].map((child) => [keys.get(child), child]));
  parts.forEach(({ key, build }, index) => {
    const child = present.get(key) ?? build();
    keys.set(child, key);
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  });
}
