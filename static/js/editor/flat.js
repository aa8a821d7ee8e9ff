// Convert between the server's nested lists and the editor's flat sequence of entries, each with a depth.

export const isListItem = ({ kind }) => kind === "bullet" || kind === "number";

export function flattenBody(body, depth = 0) {
  return body.flatMap((block, blockIndex) => {
    if (block.type === "heading") return { kind: `h${block.level}`, id: block.id, text: block.text };
    if (block.type === "paragraph") return { kind: "paragraph", depth, text: block.text };
    if (block.type !== "list") return { ...block, kind: block.type };
    const startsNewList = block.start !== 1 || body[blockIndex - 1]?.ordered === block.ordered;
    return block.items.flatMap((item, itemIndex) => [
      {
        kind: block.ordered ? "number" : "bullet",
        depth,
        start: startsNewList && !itemIndex ? block.start : undefined,
        text: item.text,
      },
      ...flattenBody(item.children, depth + 1),
    ]);
  });
}

export function nestEntries(entries) {
  const body = [];
  const openLists = [body];
  for (const entry of entries) {
    const { kind, depth = 0, start, ...fields } = entry;
    openLists.length = Math.min(openLists.length, depth + 1);
    const siblings = openLists.at(-1);
    if (isListItem(entry)) {
      const ordered = kind === "number";
      if (siblings.at(-1)?.ordered !== ordered || start !== undefined) {
        siblings.push({ type: "list", ordered, start, items: [] });
      }
      const item = { text: entry.text, children: [] };
      siblings.at(-1).items.push(item);
      openLists.push(item.children);
    } else if (/^h\d$/.test(kind)) {
      siblings.push({ type: "heading", level: Number(kind[1]), ...fields });
    } else {
      siblings.push({ ...fields, type: kind });
    }
  }
  return body;
}
