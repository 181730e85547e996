/** Strings become text nodes, so nothing from a dump is ever parsed as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Pick<HTMLElement, "className" | "title" | "onclick" | "ariaExpanded" | "ariaLabel">>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children);
  return created;
}

export const byId = (id: string): HTMLElement => document.getElementById(id)!;
