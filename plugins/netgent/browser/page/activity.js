// Whether the page is changing, and whether it answered the last click or key.

const activity = {
  document: Math.random().toString(36).slice(2),
  dirty: true,
  changedAt: performance.now(),
  reacted: false,
  rejected: "",
  armed: null,
  pressed: false,
  missed: false,
};
const listening = new WeakSet();
const restless = new WeakMap();
let changes = 0;
let inputAt = -Infinity;
let clickedAt = -Infinity;
let lastInput = "";
const landed = () => lastInput === "keydown" || activity.pressed;

// A clock or a carousel changes by itself, so it proves nothing about an action.
function changesByItself(change, now) {
  const record = restless.get(change.target) || { times: 0, at: 0 };
  if (now - inputAt > 400 && now - record.at > 30) record.times += onlyDigitsDiffer(change) ? 3 : 1;
  record.at = now;
  restless.set(change.target, record);
  return record.times > 2 || (!landed() && onlyDigitsDiffer(change));
}

function onlyDigitsDiffer({ type, target, oldValue, addedNodes, removedNodes }) {
  const text = (nodes) => nodes.length === 1 && nodes[0].nodeType === 3 ? nodes[0].data : null;
  const [before, after] = type === "characterData"
    ? [oldValue, target.data] : [text(removedNodes), text(addedNodes)];
  return before !== null && after !== null && before.replace(/\d+/g, "") === after.replace(/\d+/g, "");
}

// A line that comes late may be the answer or a chat's, which shows only when more follow.
const growing = new Set();
const mayHaveReacted = () => [...growing].some((node) => restless.get(node).times <= 2);

const mutations = new MutationObserver((records) => {
  const now = performance.now();
  activity.dirty = true;
  changes++;
  for (const change of records.slice(0, 200)) {
    if (changesByItself(change, now)) continue;
    activity.changedAt = now;
    const grew = change.addedNodes.length > 0 && !change.removedNodes.length;
    const late = now - Math.max(inputAt, clickedAt) > 100;
    if (grew && late && change.target !== document.body) growing.add(change.target);
    else activity.reacted = true;
  }
});
const watched = new WeakSet();

function watch(root) {
  if (watched.has(root)) return;
  watched.add(root);
  mutations.observe(root, { subtree: true, childList: true, attributes: true, characterDataOldValue: true });
  const on = (types, listener) => {
    for (const type of types.split(" ")) root.addEventListener(type, listener, true);
  };
  on("transitionend animationend load pointerover focusin", () => { activity.dirty = true; });
  // A field reports its change as the cursor leaves it, whatever was pressed.
  on("change", ({ target }) => {
    Object.assign(activity, { dirty: true, reacted: activity.reacted || roleOf(target) !== "field" });
  });
  on("input toggle play pause seeking volumechange ratechange fullscreenchange copy",
    () => Object.assign(activity, { dirty: true, reacted: true }));
  // Bringing a target into view scrolls too, so that proves nothing for a click that missed it.
  on("scroll", () => Object.assign(activity, { dirty: true, reacted: activity.reacted || landed() }));
  on("invalid", ({ target }) => {
    activity.rejected ||= `${namesOf(target, "field")[0] || "a field"}: ${target.validationMessage}`;
  });
  on("submit", () => { activity.rejected = ""; });
  on(MEDIA_EVENTS, noteMedia);
}

// A script that fills or empties a field causes no event and no mutation.
const fields = () => [...document.querySelectorAll("input,textarea")];
let valuesAtInput = [];
const valueChanged = () => valuesAtInput.some(([field, value]) => field.value !== value);

for (const type of ["pointerdown", "keydown"]) {
  addEventListener(type, (event) => {
    if (!event.isTrusted) return;
    inputAt = performance.now();
    lastInput = type;
    growing.clear();
    valuesAtInput = fields().map((field) => [field, field.value]);
    Object.assign(activity, { reacted: false, rejected: "", changedAt: inputAt });
  }, true);
}

// A control may move or shrink under the mouse, and the click then lands on what is behind it.
const hitsArmed = (event) => event.composedPath().includes(activity.armed);
let changesAtPress = 0;
addEventListener("pointerdown", () => { changesAtPress = changes; }, true);
addEventListener("click", (event) => {
  clickedAt = performance.now();
  if (!event.isTrusted || !activity.armed) return;
  activity.pressed ||= hitsArmed(event);
  // A menu that opens as the button goes down has done its work before the click.
  const untouched = changes === changesAtPress;
  activity.missed = !activity.pressed && activity.armed.isConnected && untouched;
}, true);

// A plain div with a click listener is a control, and nothing in the DOM says so.
EventTarget.prototype.addEventListener = new Proxy(EventTarget.prototype.addEventListener, {
  apply(original, target, args) {
    if (target instanceof Element && (args[0] === "click" || args[0] === "mousedown")) {
      listening.add(target);
    }
    return Reflect.apply(original, target, args);
  },
});
