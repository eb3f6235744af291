// What a reader would find wrong with the page at its present width. Runs in any browser.
(() => {
  const faults = new Set();
  const inside = (box, left, right) => box.left >= left - 1 && box.right <= right + 1;
  const screen = document.documentElement.clientWidth;
  for (const fold of document.querySelectorAll(".blocks details")) fold.open = true;

  function* numbers(root) {
    const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node; (node = texts.nextNode()); ) {
      if (node.parentElement.closest("script, style, svg, select, noscript")) continue;
      for (const found of node.data.matchAll(/\d([\d,.\u202f\u00a0]*\d)?%?/g)) {
        const range = new Range();
        range.setStart(node, found.index);
        range.setEnd(node, found.index + found[0].length);
        const boxes = [...range.getClientRects()].filter((box) => box.width);
        if (boxes.length) yield { text: found[0], parent: node.parentElement, boxes };
      }
    }
  }

  if (document.documentElement.scrollWidth > screen) faults.add("the page overflows");
  for (const { text, parent, boxes } of numbers(document.body)) {
    if (boxes.at(-1).top > boxes[0].top + 2) faults.add(`split: ${text}`);
    const { left, right } = parent.closest("td, th, dl > div, section, body").getBoundingClientRect();
    if (!inside(boxes[0], left, right)) faults.add(`out of its place: ${text}`);
  }
  for (const label of document.querySelectorAll(".chart text")) {
    const box = label.getBoundingClientRect();
    if (box.width && !inside(box, 0, screen)) faults.add(`off screen: ${label.textContent}`);
  }
  for (const table of document.querySelectorAll(".scroll:has(tbody th)")) {
    const { left, right } = table.getBoundingClientRect();
    const seen = new Set();
    for (let wanted = 0; wanted < table.scrollWidth; wanted += 70) {
      table.scrollLeft = wanted;
      const name = table.querySelector("tbody th").getBoundingClientRect();
      if (!inside(name, left, right)) faults.add(`row names lost: ${table.ariaLabel}`);
      const from = table.scrollWidth > table.clientWidth ? name.right : left;
      [...numbers(table)].forEach(({ text, parent, boxes: [box] }, place) => {
        if (parent.closest("th") || inside(box, from, right)) seen.add(place);
        else if (box.right > from + 1 && box.left < right - 1) faults.add(`cut: ${text}`);
      });
    }
    if (seen.size < [...numbers(table)].length) faults.add(`out of reach: ${table.ariaLabel}`);
  }
  return [...faults];
})();
