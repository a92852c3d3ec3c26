// One walk of the document, through shadow roots, that lists what a person could see and use.

const MOST_NODES = 200000;
const SKIPPED = new Set(["script", "style", "noscript", "template", "head", "option", "datalist"]);
const REGIONS = { nav: "nav", navigation: "nav", header: "header", banner: "header", aside: "aside",
  complementary: "aside", footer: "footer", contentinfo: "footer", main: "main" };
const POPUP = /modal|dialog|popup|pop-up|lightbox|consent|cookie|gdpr/i;
const NOTICE = /(^|[^a-z])(error|errors|errorlist|danger|invalid|negative|alert|toast|flash|success|notification)([^a-z]|$)/i;
const ids = new WeakMap();
let lastId = 0;
let nodesById = new Map();
let lastIdAtPress = Infinity;
addEventListener("pointerdown", () => { lastIdAtPress = lastId; }, true);

function idOf(node) {
  if (!ids.has(node)) ids.set(node, ++lastId);
  return ids.get(node);
}

// A switch is known by its place, since a page may draw its button anew when it flips.
const switchIds = new Map();
function switchIdOf(place) {
  if (!switchIds.has(place)) switchIds.set(place, -2 - switchIds.size); // -1 is a native dialog.
  return switchIds.get(place);
}

// Generated class names have digits or odd capitals, and those for a state come and go.
const steadyClass = (node) => classOf(node).split(/\s+/).find((name) =>
  /^[a-z][a-z_-]+$/.test(name) && !/active|current|selected|first|last|odd|even|^(is|has|css|sc)-/.test(name));

function isTucked(node, style, box) {
  const fixed = style.position === "fixed";
  if (box.width > 0 && (box.right + scrollX <= 0 || (fixed && box.left >= innerWidth))) return true;
  if (box.height > 0 && fixed && (box.top >= innerHeight || box.bottom <= 0)) return true;
  if (box.bottom + scrollY < -2000 && style.position === "absolute") return true;
  const clipped = style.overflow !== "visible" && node !== document.body && style.display !== "inline";
  const empty = (box.width <= 1 || box.height <= 1) && clipped && style.display !== "contents";
  return empty || style.opacity === "0";
}

// Code editors and terminals draw their own text, and take keys through a hidden textarea.
function feedsEditor(node) {
  if (node.localName !== "textarea" || getComputedStyle(node).position !== "absolute") return false;
  const editor = node.parentElement?.parentElement;
  const tiny = Math.min(node.offsetHeight, node.parentElement?.offsetHeight) <= 2;
  return tiny && !!editor?.checkVisibility() && editor.offsetWidth > 100 && editor.offsetHeight > 10;
}

function repeats(node) {
  const name = steadyClass(node);
  const alike = (other) => other?.localName === node.localName && steadyClass(other) === name;
  return name && node.firstElementChild &&
    (alike(node.previousElementSibling) || alike(node.nextElementSibling));
}

const isWired = (node) => !!node.onclick || listening.has(node);

// One listener on a list serves all its items.
const delegates = (node) => isWired(node) && !!node.firstElementChild &&
  (node.matches("ul,ol") || !!repeats(node.firstElementChild));

// The role of an element whose markup states none.
function impliedRole(node, style, box, above) {
  const named = `${node.getAttribute("id") || ""} ${classOf(node)}`;
  const floats = style.position === "fixed";
  if (node === document.body) return "";
  if (above.region !== "dialog" && !node.querySelector("main,nav,[role=main]")) {
    const central = floats && box.top < innerHeight / 2 && box.bottom > innerHeight / 2 &&
      box.left < innerWidth / 2 && box.right > innerWidth / 2 && parseInt(style.zIndex) > 0;
    const popup = POPUP.test(named) && (floats || style.position === "absolute");
    if ((central || popup) && node.firstElementChild) return "dialog";
  }
  if (NOTICE.test(named) && !above.message && !node.querySelector(FIELDS)) return "message";
  const pointed = style.cursor === "pointer" && !above.pointer && !delegates(node);
  const wired = (isWired(node) && !delegates(node)) || node.localName === "a";
  if (above.delegates && !node.querySelector(NATIVE)) return "option";
  const handle = /slider-handle|slider-thumb/.test(named) && node.tabIndex >= 0;
  if (handle) return "slider";
  if ((pointed || wired) && !above.control && !node.control && !node.querySelector(NATIVE)) {
    const wraps = [...node.querySelectorAll("*")].slice(0, 40).some(isWired);
    if (!wraps && (pointed || node.textContent.length < 80)) return "control";
  }
  if (repeats(node)) return "item";
  const pane = /auto|scroll/.test(style.overflow) && node.matches("[aria-label],[aria-labelledby]");
  return pane || floats || POPUP.test(named) ? "section" : "";
}

// The layer, such as a dialog or its backdrop, that takes the clicks at a point.
function layerAt(x, y) {
  let layer = null;
  for (let node = deepestAt(x, y); node; node = parentOf(node)) {
    if (getComputedStyle(node).position !== "fixed") continue;
    const box = node.getBoundingClientRect();
    const large = box.width * box.height > 0.6 * innerWidth * innerHeight;
    if (large || roleOf(node) === "dialog") layer = node;
  }
  return layer;
}

function deepestAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; (inner = hit?.shadowRoot?.elementFromPoint(x, y)) && inner !== hit;) hit = inner;
  return hit;
}

function coverTest() {
  const modal = document.querySelector(":modal:not(:fullscreen)");
  const corners = [layerAt(2, 2), layerAt(innerWidth - 20, innerHeight - 20)];
  const backdrop = corners[0] === corners[1] && corners[0];
  return (node, box, above) => {
    if (modal) return !holds(modal, node);
    if (above.inert) return true;
    if (!backdrop || holds(backdrop, node)) return false;
    const hit = deepestAt(box.left + box.width / 2, box.top + box.height / 2);
    return hit ? holds(backdrop, hit) || (above.region !== "dialog" && !holds(node, hit))
      : above.region !== "dialog";
  };
}

function snapshot(withHidden) {
  const elements = [];
  const texts = [];
  const media = [];
  const isCovered = coverTest();
  let nodes = 0;
  nodesById = new Map();

  function add(node, role, here, box, more) {
    const [name, ...aliases] = more.name === undefined ? namesOf(node, role) : [more.name];
    const element = {
      id: idOf(node), role, name, aliases, hints: hintsOf(node, role), path: here.path,
      context: wordsIn(here.classes.join(" ")), shape: here.shape.join(">"), region: here.region,
      form: here.form, tag: node.localName === "input" ? node.type : node.localName,
      box: [box.left, box.top, box.width, box.height].map(Math.round), ...more,
    };
    nodesById.set(element.id, node);
    elements.push(element);
    return element;
  }

  function visit(node, path, above) {
    const tag = node.localName;
    if (SKIPPED.has(tag) || ++nodes > MOST_NODES) return;
    const style = getComputedStyle(node);
    let role = roleOf(node);
    const undisplayed = style.display === "none" || above.folded;
    // Styled checkboxes and upload buttons hide the real input behind its label.
    const standsBehind = !above.hidden && tag === "input" && (role === "file" ||
      ((role === "checkbox" || role === "radio") && (!undisplayed || node.labels.length > 0)));
    const sounds = role === "player" && tag === "audio" && !!(node.currentSrc || node.srcObject);
    if (undisplayed && !withHidden && !standsBehind && !sounds &&
      !node.querySelector("[type=file],audio")) return;
    const box = node.getBoundingClientRect();
    const hidden = above.hidden || undisplayed || isTucked(node, style, box);
    const ghost = style.opacity === "0" && !above.hidden && !undisplayed && INPUTS.has(role);
    const seen = feedsEditor(node) || standsBehind || sounds || role === "file" || ghost ||
      (!hidden && style.visibility === "visible");
    if (!role || role === "item" || role === "section" || role === "list") {
      const implied = impliedRole(node, style, box, above);
      if (!role || (implied !== "item" && implied !== "section" && implied)) role = implied;
    }
    const name = steadyClass(node);
    const landmark = REGIONS[node.getAttribute("role")] || REGIONS[tag];
    const inner = above.region === "dialog" || (above.region === "main" && landmark !== "nav");
    const here = {
      path, hidden,
      shape: [...above.shape.slice(-3), name ? `${tag}.${name}` : tag],
      classes: above.classes,
      region: role === "dialog" ? "dialog" : (!inner && landmark) || above.region,
      form: role === "form" ? path : above.form,
      control: above.control || CONTROLS.has(role),
      titled: above.titled || role === "heading",
      message: above.message || role === "message",
      pointer: style.cursor === "pointer",
      delegates: !above.control && delegates(node),
      inert: above.inert || node.inert,
    };
    let element;
    if (CONTROLS.has(role) && (seen || withHidden)) {
      const visible = seen && (box.width * box.height > 0 || standsBehind || role === "file" ||
        !!node.firstElementChild);
      if (visible || withHidden) {
        element = add(node, role, here, box, { ...stateOf(node, role), hidden: !visible || undefined,
          covered: (visible && isCovered(node, box, here)) || undefined });
        // It is listed apart from its button, since "Mute" is not on when the microphone is.
        const worked = visible && (role === "button" || role === "control") && switchOf(node, element.name);
        if (worked) {
          add(node, "switch", here, box, { ...worked, id: switchIdOf(path + worked.hints),
            covered: element.covered, disabled: element.disabled });
        }
        for (const option of visible && tag === "select" ? node.options : []) {
          add(option, "option", { ...here, path: `${path}${option.index}.` }, box, {
            name: squash(option.label), checked: option.selected, covered: element.covered,
            disabled: option.disabled || node.disabled || undefined });
        }
      }
    } else if (role && seen) {
      const covered = role === "player" && isCovered(node, box, here);
      element = add(node, role, here, box, { covered: covered || undefined });
      if (role === "player") media.push(node);
    }
    if (role === "field" || tag === "select" || role === "player" || tag === "svg" && above.control) return;

    const firstText = texts.length;
    const firstElement = elements.length;
    const label = `${node.getAttribute("id") || ""} ${classOf(node)}`.trim();
    const below = { ...here, classes: label ? [...above.classes.slice(-3), label] : above.classes };
    if (node.shadowRoot) watch(node.shadowRoot);
    const gap = style.display === "inline" && !role && tag !== "br" ? "" : " ";
    let index = 0;
    let ownText = false;
    texts.push(gap);
    for (const child of childrenOf(node)) {
      const folded = tag === "details" && !node.open && child.localName !== "summary";
      if (child.nodeType === 1) {
        visit(child, `${path}${index++}.`, folded ? { ...below, folded } : below);
      } else if (child.nodeType === 3 && seen && !folded) {
        texts.push(child.data);
        ownText ||= /\S/.test(child.data);
      }
    }
    texts.push(gap);
    if (!element && !(ownText && !here.titled)) return;
    if (element && CONTROLS.has(role)) return;
    const text = squash(texts.slice(firstText, firstText + 400).join(""), 300);
    if (!element) {
      add(node, "text", here, box, { name: text, within_control: here.control || undefined });
    } else if (text || elements.length > firstElement || ["image", "frame"].includes(role)) {
      element.text = text;
    } else {
      elements.pop();
    }
  }

  if (document.body) visit(document.body, "", { shape: [], classes: [], region: "", form: "" });
  // The one field that a click brought up is the current one, even if it did not get the cursor.
  const opened = elements.filter(({ role, id, hidden }) => role === "field" && !hidden && id > lastIdAtPress);
  if (opened.length === 1) opened[0].current = true;
  const main = document.querySelector("main,[role=main]");
  return {
    media,
    page: {
      title: document.title, elements, oversized: nodes > MOST_NODES,
      text: squash(texts.join(""), Infinity),
      hints: [document.body, main].map((node) => node ? hintsOf(node, "") : "").join(" "),
    },
  };
}
