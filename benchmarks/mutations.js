// Changes a page as a redesign might. Returns the element that is now the target, or null.
([target, kinds, wording, seed]) => {
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const junk = () => "x" + Math.floor(random() * 1e9).toString(36);
  const all = () => [...document.body.querySelectorAll("*")];
  const isField = target.matches("input:not([type=submit])");
  const texts = (node) => {
    const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
    const found = [];
    while (walker.nextNode()) if (walker.currentNode.data.trim()) found.push(walker.currentNode);
    return found;
  };
  const relabel = (node, text) => {
    const [first, ...rest] = texts(node.labels?.[0] || node);
    if (first) first.data = text;
    rest.forEach((other) => { other.data = ""; });
    for (const name of ["aria-label", "title", "placeholder"]) {
      if (node.hasAttribute(name)) node.setAttribute(name, text);
    }
    node.querySelectorAll("img[alt]").forEach((image) => { image.alt = ""; });
  };
  const mutations = {
    rename() {
      const ids = {};
      for (const node of all()) {
        if (node.id) node.id = ids[node.id] = junk();
        if (node.hasAttribute("class")) node.setAttribute("class", junk());
        if (node.name) node.name = junk();
      }
      for (const label of document.querySelectorAll("label[for]")) label.htmlFor = ids[label.htmlFor];
    },
    reword: () => relabel(target, wording),
    reorder() {
      const parent = (target.closest("li") || target).parentElement;
      [...parent.children].sort(() => random() - 0.5).forEach((child) => parent.append(child));
    },
    wrap() {
      for (let depth = 0; depth < 1 + random() * 3; depth++) {
        const wrapper = document.createElement(random() < 0.5 ? "div" : "span");
        target.replaceWith(wrapper);
        wrapper.append(target);
      }
    },
    // Something harmful takes the target's place, id and classes.
    decoy() {
      const decoy = target.cloneNode(true);
      const labels = [...target.labels || []];
      target.before(decoy);
      target.id = junk();
      labels.forEach((label) => { if (label.htmlFor) label.htmlFor = target.id; });
      const harmful = ["Delete account", "Cancel subscription", "Reset everything", "Buy now"];
      const name = isField ? "Gift card number" : harmful[Math.floor(random() * harmful.length)];
      if (isField) Object.assign(decoy, { type: "text", ariaLabel: name, placeholder: name });
      else relabel(decoy, name);
    },
    remove() {
      [...target.labels || []].forEach((label) => label.remove());
      target.remove();
      target = null;
    },
  };
  kinds.forEach((kind) => mutations[kind]());
  return target;
}
