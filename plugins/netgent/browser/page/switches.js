// Whether a switch is on, where neither it nor its button says so in the standard way.

const ON = "on|active|checked|enabled";
const CLASS_ON = new RegExp(`(^|\\s|is-|--|(switch|toggle)-)(${ON})(\\s|$)`);
const CLASS_OFF = /(^|\s|is-|--|(switch|toggle)-)(off|inactive|unchecked)(\s|$)/;
const RULE_ON = new RegExp(`[.-](${ON})(?![\\w-])`);
const SCRIPT_ON = new RegExp(`["'](is-)?(${ON})["']`);
const seenOn = new WeakSet();
let styled = { sheets: -1, selectors: [] };

function selectorsForOn() {
  const within = (holder) => {
    try {
      return [...holder.cssRules || []].flatMap((rule) => [rule.selectorText || "", ...within(rule)]);
    } catch {
      return []; // Another origin's sheet cannot be read.
    }
  };
  const sheets = [...document.styleSheets];
  if (styled.sheets !== sheets.length) {
    const all = sheets.flatMap(within).flatMap((selector) => selector.split(/[\s,>+~]+/));
    styled = { sheets: sheets.length, selectors: all.filter((selector) => RULE_ON.test(selector)) };
  }
  return styled.selectors;
}

// Whether a switch that is drawn with a plain box is on, if its markup tells.
function drawnState(node) {
  const words = wordsIn(classOf(node));
  if (!/\b(toggle|switch)\b/.test(words) || /dropdown|menu|nav|collapse|accordion/.test(words)) return;
  const text = squash(node.innerText).toLowerCase();
  if (/\p{L}{4}/u.test(text)) return;
  const marks = `${classOf(node)} ${node.getAttribute("data-state") || ""}`;
  if (CLASS_ON.test(marks)) return !!seenOn.add(node);
  // The lack of a mark means off only where the page is known to use one of these for on.
  const marksIt = (selector) =>
    [...node.classList].some((name) => /toggle|switch/i.test(name) && selector.includes(`.${name}`));
  const off = CLASS_OFF.test(marks) || seenOn.has(node) ||
    SCRIPT_ON.test(node.getAttribute("onclick") || "") || selectorsForOn().some(marksIt);
  return off ? false : undefined;
}

const DEVICE = "(?: (?:my|your|the))? (microphone|mic|camera|webcam|video|audio|sound|captions|subtitles)";
const SWITCHING = [
  [new RegExp(`^(?:(?:turn|switch) off|stop|mute)${DEVICE}$|^(?:turn|switch)${DEVICE} off$|^mute(?: me| myself)?$`), true],
  [new RegExp(`^(?:(?:turn|switch) on|start|unmute)${DEVICE}$|^(?:turn|switch)${DEVICE} on$|^unmute(?: me| myself)?$`), false],
];

function worksRecording(node) {
  for (let at = node, level = 0; at && level < 4; at = parentOf(at), level++) {
    if ([...at.querySelectorAll("video,audio")].some((media) => media.currentSrc)) return true;
  }
  return false;
}

// A button that says "Turn off camera" tells that the camera is on.
function switchOf(node, name = "") {
  const label = name.toLowerCase().replace(/\s*\(.*\)$/, "");
  for (const [pattern, on] of SWITCHING) {
    const found = pattern.exec(label);
    if (!found) continue;
    const device = found[1] || found[2] || "";
    const mutes = label.includes("mute");
    const pressed = node.matches("[aria-pressed=true],[aria-checked=true],.muted");
    // Mute held down is muted. Of any other label, apps differ on what held down means.
    if (pressed && !mutes) return;
    const own = !device || device === "audio" || device === "video";
    if (own && worksRecording(node)) return;
    const hints = /cam|video/.test(device) ? "camera video" : own || /mic/.test(device) ? "microphone audio" : "";
    return { name: device, hints, checked: on && !pressed };
  }
}
