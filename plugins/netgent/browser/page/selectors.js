// The elements that a workflow names by CSS or XPath, which the snapshot may not list.

function matchesOf(selector) {
  const [language, query] = selector.split(/: (.*)/s);
  if (language === "css") return [...document.querySelectorAll(query)];
  const found = document.evaluate(query, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return Array.from({ length: found.snapshotLength }, (_, n) => found.snapshotItem(n));
}

function firstVisible(selector) {
  const node = matchesOf(selector).find((each) => each.checkVisibility?.({ visibilityProperty: true }));
  if (!node) return null;
  // A click on the text inside a button is a click on the button.
  const meant = node.matches(NATIVE) ? node : node.closest(NATIVE) || node;
  const role = roleOf(meant);
  const box = meant.getBoundingClientRect();
  const pressed = CONTROLS.has(role) || role === "player" ? role : "control";
  nodesById.set(idOf(meant), meant);
  return {
    id: idOf(meant), role: pressed, path: "-2.", name: namesOf(meant, pressed)[0],
    hints: hintsOf(meant, pressed), tag: meant.localName === "input" ? meant.type : meant.localName,
    box: [box.left, box.top, box.width, box.height].map(Math.round),
    covered: coverTest()(meant, box, {}), ...stateOf(meant, pressed),
  };
}

// A selector that is not valid gives the browser's complaint in place of an element.
commands.select = (selectors) => JSON.stringify(selectors.map((selector) => {
  try {
    return firstVisible(selector);
  } catch (error) {
    return error.message;
  }
}), (_, value) => typeof value === "string" ? value.toWellFormed() : value);
