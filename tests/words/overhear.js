/* global overheard */
/** Tells `overheard` of every text that is ever on the page, even hidden or for a moment. */

{
  const READ = ["title", "alt", "placeholder", "label", "data-heading"].concat(
    ["label", "description", "roledescription", "valuetext"].map((name) => `aria-${name}`),
  );
  const told = new Set();

  function* textsIn(node) {
    const element = node instanceof Element ? node : node.parentElement;
    if (element?.closest("script, style, [translate=no]")) return;
    if (node instanceof Text) {
      if (!element?.matches("textarea")) yield [element?.localName ?? "text", node.data];
    } else if (node instanceof Element) {
      const shows = node.matches("input[type=submit], input[type=button]") ? ["value"] : [];
      if (node.matches("meta[name=description]")) shows.push("content");
      for (const name of [...READ, ...shows]) yield [name, node.getAttribute(name)];
      if (node instanceof HTMLTemplateElement) yield* textsIn(node.content);
    }
    for (const child of node.childNodes) yield* textsIn(child);
  }

  function tell(nodes) {
    const news = nodes
      .flatMap((node) => [...textsIn(node)])
      .filter(([, text]) => text?.trim() && !told.has(text) && told.add(text));
    if (news.length) overheard(location.pathname, news);
  }

  // Not sooner: the parser adds a text in pieces, which may break off within a name.
  document.addEventListener("readystatechange", function begin() {
    document.removeEventListener("readystatechange", begin);
    tell([document.documentElement]);
    new MutationObserver((changes) =>
      tell(
        changes.flatMap(({ type, target, addedNodes }) =>
          type === "childList" ? [...addedNodes] : [target],
        ),
      ),
    ).observe(document, {
      subtree: true,
      childList: true,
      characterData: true,
      attributeFilter: READ,
    });
  });
}
