// What one element is, and what people would call it.

const squash = (text, most = 200) => (text || "").replace(/\s+/g, " ").trim().slice(0, most);
const parentOf = (node) => node.assignedSlot || node.parentElement || node.parentNode?.host || null;
const holds = (outer, node) => {
  while (node && node !== outer) node = parentOf(node);
  return node === outer;
};
const childrenOf = (node) => {
  const slotted = node.localName === "slot" ? node.assignedNodes() : [];
  return slotted.length ? slotted : (node.shadowRoot || node).childNodes;
};

const ARIA_ROLES = {
  button: "button", link: "link", textbox: "field", searchbox: "field", spinbutton: "field",
  checkbox: "checkbox", switch: "checkbox", menuitemcheckbox: "checkbox", radio: "radio",
  menuitemradio: "option", option: "option", menuitem: "option", treeitem: "option", tab: "tab",
  combobox: "dropdown", slider: "slider", heading: "heading", img: "image", form: "form",
  search: "form", dialog: "dialog", alertdialog: "dialog", alert: "message", status: "message",
  menu: "menu", menubar: "menu", navigation: "menu", toolbar: "menu", tablist: "menu",
  listbox: "list", list: "list", feed: "list", table: "table", grid: "table", row: "item",
  listitem: "item", article: "item", region: "section", group: "section", radiogroup: "section",
  tabpanel: "section", main: "section",
};
const TAG_ROLES = {
  button: "button", summary: "button", textarea: "field", select: "dropdown", h1: "heading",
  h2: "heading", h3: "heading", h4: "heading", h5: "heading", h6: "heading", img: "image",
  form: "form", dialog: "dialog", nav: "menu", header: "menu", footer: "menu", aside: "menu",
  table: "table", ul: "list", ol: "list", dl: "list", li: "item", tr: "item", article: "item",
  section: "section", fieldset: "section", details: "section", main: "section", video: "player",
  audio: "player", iframe: "frame", frame: "frame",
};
const INPUT_ROLES = {
  submit: "button", button: "button", reset: "button", image: "button", checkbox: "checkbox",
  radio: "radio", range: "slider", file: "file", hidden: "",
};
const CONTROLS = new Set(["button", "link", "field", "checkbox", "radio", "option", "tab",
  "dropdown", "slider", "file", "control"]);
const INPUTS = new Set(["field", "checkbox", "radio", "dropdown", "slider", "file"]);
const NATIVE = "a[href],button,input:not([type=hidden]),select,textarea,[role=button],[role=link]";
const FIELDS = "input:not([type=hidden],[type=submit],[type=button]),select,textarea," +
  "[contenteditable=true],[role=textbox],[role=slider],[role=combobox]";

const classOf = (node) => node.getAttribute("class") || "";

function roleOf(node) {
  const tag = node.localName;
  if (tag === "input") return INPUT_ROLES[node.type] ?? "field";
  if (tag === "select" || tag === "textarea") return TAG_ROLES[tag];
  if (node.isContentEditable) return "field";
  const role = ARIA_ROLES[node.getAttribute("role")] || TAG_ROLES[tag];
  if (!CONTROLS.has(role) && node.matches("[aria-haspopup]:not([aria-haspopup=false])")) return "dropdown";
  if (role) return role;
  return tag === "a" && node.hasAttribute("href") ? "link" : "";
}

// The text inside, as a screen reader would say it. Typed values are never part of it.
function spoken(node, budget = { nodes: 60 }) {
  let text = "";
  for (const child of childrenOf(node)) {
    if (child.nodeType === 3) text += child.data;
    if (child.nodeType !== 1 || budget.nodes-- < 0) continue;
    if (child.matches("script,style,select,textarea,[contenteditable=true]")) continue;
    const { display } = getComputedStyle(child);
    if (display === "none" && child.localName !== "title") continue;
    const own = child.getAttribute("aria-label") || child.getAttribute("alt");
    const gap = own || display !== "inline" ? " " : "";
    if (child.ariaHidden !== "true") text += gap + (own || spoken(child, budget)) + gap;
  }
  return text;
}

// Many forms put a field's caption beside it without tying the two together.
function captionOf(node, role) {
  const ways = role === "checkbox" || role === "radio"
    ? ["nextSibling", "previousSibling"] : ["previousSibling"];
  for (let at = node, level = 0; at && level < 4; at = at.parentElement, level++) {
    for (const way of ways) {
      for (let near = at[way]; near; near = near[way]) {
        if (near.nodeType === 1 && (near.matches(`${FIELDS},button,h1,h2,h3,h4`) || near.querySelector(FIELDS))) {
          return "";
        }
        const seen = near.nodeType === 1 && near.checkVisibility();
        const text = squash(near.nodeType === 3 ? near.data : seen ? spoken(near) : "");
        if (text) return text.length <= 60 ? text : "";
      }
    }
  }
  return "";
}

function namesOf(node, role) {
  const attribute = (name) => node.getAttribute(name);
  const root = node.getRootNode();
  const referred = (attribute("aria-labelledby") || "").split(/\s+/)
    .map((id) => id && root.getElementById?.(id)).filter(Boolean);
  const names = [referred.map((label) => spoken(label)).join(" "), attribute("aria-label")];
  // Looking up labels walks the whole document, and a button seldom has one.
  for (const label of (INPUTS.has(role) || node.id) && node.labels || []) names.push(spoken(label));
  const labelled = names.some((name) => squash(name));
  if (role === "button" && node.localName === "input") {
    names.push(node.value || attribute("alt") || node.type);
  } else if (node.localName === "img") {
    names.push(attribute("alt"));
  } else if (role === "heading" || (CONTROLS.has(role) && role !== "field" && node.localName !== "select")) {
    names.push(spoken(node));
    if (node.firstElementChild) {
      names.push(node.querySelector("h1,h2,h3,h4,h5,h6")?.textContent, node.innerText);
    }
  } else if (!CONTROLS.has(role)) {
    names.push(node.querySelector(":scope > :is(legend,caption,summary,h1,h2,h3,h4)")?.textContent);
  }
  names.push(attribute("placeholder"), attribute("aria-placeholder"), attribute("title"),
    attribute("data-tooltip"), attribute("data-placeholder"));
  if (node.isContentEditable && /placeholder/.test(classOf(node))) names.push(node.textContent);
  if (INPUTS.has(role) && !labelled) names.push(captionOf(node, role));
  return [...new Set(names.map((name) => squash(name)).filter(Boolean))];
}

const wordsIn = (text) => [...new Set(text.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase()
  .match(/[a-z]{2,}/g))].join(" ");

// What the markup calls it, which is all there is to go on for an icon.
function hintsOf(node, role) {
  const parts = [node.getAttribute("id"), classOf(node)];
  for (const name of ["name", "autocomplete", "rel", "itemprop", "data-testid", "data-action"]) {
    parts.push(node.getAttribute(name));
  }
  if (node.localName === "input" && node.type !== "text") parts.push(node.type);
  if (node.localName === "form") parts.push(node.getAttribute("action")?.split("?")[0]);
  if (node.localName === "iframe") parts.push(node.src.split("?")[0]);
  if (CONTROLS.has(role) && role !== "field") {
    for (const icon of [...node.querySelectorAll("i,svg,use,img,span:empty")].slice(0, 3)) {
      const file = icon.getAttribute("href") || icon.getAttribute("src") || "";
      parts.push(classOf(icon), icon.getAttribute("data-icon"), file.split(/[/#]/).pop().slice(0, 40));
    }
  }
  return wordsIn(parts.join(" ")).slice(0, 200);
}

// Only the words right before a box are its own, since any further back may be another box's.
function captionBefore(node) {
  let near = node.previousSibling;
  while (near && near.nodeType !== 1 && !(near.nodeType === 3 && squash(near.data))) near = near.previousSibling;
  if (near?.nodeType === 1 && (near.control || roleOf(near) || isWired(near) || near.querySelector(NATIVE) ||
    !near.checkVisibility() || (!near.matches("label") && getComputedStyle(near).cursor === "pointer"))) return;
  const text = near && squash(near.nodeType === 3 ? near.data : spoken(near));
  return text && text.length <= 60 ? text : undefined;
}

function stateOf(node, role) {
  const flag = (...names) => {
    const value = names.map((name) => node.getAttribute(name)).find((found) => found !== null);
    return value === undefined ? undefined : value !== "false";
  };
  const native = node.localName === "input";
  const state = {
    checked: native && (role === "checkbox" || role === "radio")
      ? node.checked : flag("aria-checked", "aria-pressed", "aria-selected"),
    expanded: node.localName === "summary" ? !!node.parentElement?.open
      : flag("aria-expanded") ?? (flag("aria-haspopup") ? false : undefined),
    disabled: node.matches(":disabled,[aria-disabled=true],.disabled") || undefined,
    current: flag("aria-current") || node.matches(".active,.current,.selected") || undefined,
  };
  if (role === "field") {
    state.filled = !!(node.value ?? squash(node.textContent)) || undefined;
    state.current = node.matches(":focus") || undefined;
    state.readonly = node.readOnly || undefined;
    state.suggests = node.matches("[role=combobox],[aria-autocomplete=list]") || undefined;
  }
  if (role === "control") {
    state.checked ??= drawnState(node);
    state.caption = captionBefore(node);
  }
  if (INPUTS.has(role)) state.invalid = node.ariaInvalid === "true" || undefined;
  if (role === "slider") {
    const given = native ? [node.min || 0, node.value, node.max || 100]
      : [node.ariaValueMin ?? 0, node.ariaValueNow, node.ariaValueMax ?? 100];
    const numbers = given.map(parseFloat);
    if (numbers.every(Number.isFinite)) state.range = numbers;
  }
  if (role === "button") state.submits = (node.type === "submit" && !!node.form) || undefined;
  if (node.localName === "a" && node.href) state.href = String(node.href).slice(0, 500);
  if (role === "link" || role === "control" || role === "button") {
    state.pictured = !!node.querySelector("img,picture,video") || undefined;
  }
  return state;
}
