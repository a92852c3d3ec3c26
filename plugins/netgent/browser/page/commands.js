// What the browser package calls. Each takes and returns plain data.

const STALE_MS = 700;
let latest = { media: [], at: -Infinity, withHidden: false };

const nodeOf = (id) => {
  const node = nodesById.get(id);
  return node?.isConnected ? node : null;
};

const overflows = (node) => node.scrollHeight > node.clientHeight + 4;

function largestScroller(holder, sideways) {
  const area = (node) => node.clientWidth * node.clientHeight;
  return [holder, ...holder.querySelectorAll("*")]
    .filter((node) => overflows(node) || (sideways && node.scrollWidth > node.clientWidth + 4))
    .filter((node) => /auto|scroll/.test(getComputedStyle(node).overflow))
    .sort((a, b) => area(b) - area(a))[0];
}

// A panel is often named by a heading that stands beside the part that scrolls.
function scroller(id) {
  const root = document.scrollingElement || document.documentElement;
  if (!id) return (!overflows(root) && document.body && largestScroller(document.body)) || root;
  let node = nodeOf(id);
  for (let level = 0; node && node !== document.body && level < 2; level++, node = parentOf(node)) {
    const found = largestScroller(node, true);
    if (found) return found;
  }
  return null;
}

// A cell that spans several rows or columns stands in each of them.
function withoutSpans(rows) {
  const grid = rows.map(() => []);
  rows.forEach((cells, top) => {
    for (const cell of cells) {
      let left = 0;
      while (grid[top][left]) left++;
      for (const row of grid.slice(top, top + (cell.rowSpan || 1))) {
        for (let n = 0; n < (cell.colSpan || 1); n++) row[left + n] = cell;
      }
    }
  });
  return grid.map((row) => row.filter(Boolean));
}

function readRows(node) {
  const text = (part) => squash(part.innerText ?? part.textContent, 100000);
  if (node.matches("table,[role=table],[role=grid]")) {
    const rows = withoutSpans([...(node.rows || node.querySelectorAll("[role=row]"))]
      .filter((row) => row.checkVisibility()).map((row) => [...row.children]));
    const headed = rows[0]?.every((cell) => cell.matches("th,thead *,[role=columnheader]"));
    const heads = headed ? rows.shift().map(text) : [];
    const key = (i) => heads[i] && heads.indexOf(heads[i]) === i ? heads[i] : `column ${i + 1}`;
    return rows.map((cells) => Object.fromEntries(cells.map((cell, i) => [key(i), text(cell)])));
  }
  if (roleOf(node) === "list") return [...node.children].flatMap(readRows);
  const link = node.closest("a[href]") || node.querySelector("a[href]");
  const url = node.currentSrc || link?.href;
  return [{ text: text(node) || node.alt || "", ...(url && { url: String(url) }) }];
}

const commands = {
  // The page itself is sent only when it may have changed since the caller last had it.
  observe({ known, withHidden, final }) {
    const now = performance.now();
    const filled = fields().map((field) => +!!field.value).join("");
    const fresh = activity.dirty || known !== activity.document || withHidden ||
      latest.withHidden || now - latest.at > STALE_MS || filled !== latest.filled;
    if (fresh) {
      activity.dirty = false;
      latest = { ...snapshot(withHidden), at: now, withHidden, filled };
    }
    const report = JSON.stringify({
      content: fresh ? latest.page : null, url: location.href, document: activity.document,
      ready: document.readyState, still_s: (now - activity.changedAt) / 1000,
      reacted: activity.reacted || valueChanged(), rejected: activity.rejected, pressed: activity.pressed,
      missed: activity.missed, grew: mayHaveReacted(),
      media: latest.media.map(playerState), samples: takeSamples(final),
    }, (_, value) => typeof value === "string" ? value.toWellFormed() : value);
    latest.page = null;
    return report;
  },

  idOf,

  node: nodeOf,

  // What a person would press to work this control.
  pressable(id) {
    let node = nodeOf(id);
    if (!node) return null;
    const box = node.getBoundingClientRect();
    const hit = deepestAt(box.left + box.width / 2, box.top + box.height / 2);
    if (!hit || !holds(node, hit)) {
      const label = [...node.labels || []].find((candidate) => candidate.checkVisibility());
      const decorates = hit && holds(parentOf(node), hit) && !holds(hit, node) &&
        !hit.closest(NATIVE) && !layerAt(box.left + box.width / 2, box.top + box.height / 2);
      if (decorates) node = hit;
      else if (label && node.matches("[type=checkbox],[type=radio]")) node = label;
    }
    Object.assign(activity, { armed: node, pressed: false, missed: false });
    return node;
  },

  field(id) {
    const node = nodeOf(id);
    if (!node) return null;
    const longest = node.maxLength ?? -1;
    const editor = feedsEditor(node);
    const keepsText = longest !== 1 && !editor;
    return { value: keepsText ? node.value ?? node.innerText : null, longest, editor };
  },

  slider(id) {
    const node = nodeOf(id);
    if (!node) return null;
    // A handle is small, and slides along its parent.
    const long = (box) => Math.max(box.width, box.height) > 2 * Math.min(box.width, box.height);
    let track = node;
    for (let i = 0; i < 2 && !long(track.getBoundingClientRect()); i++) track = parentOf(track);
    return track;
  },

  seek([id, position]) {
    nodeOf(id).currentTime = position;
  },

  mute([id, muted]) {
    nodeOf(id).muted = muted;
  },

  focused: (id) => !!nodeOf(id)?.matches(":focus-within"),

  scrolled(id) {
    const node = scroller(id);
    if (!node) return null;
    const box = node === document.scrollingElement ? null : node.getBoundingClientRect();
    return {
      top: node.scrollTop, left: node.scrollLeft, height: node.clientHeight, width: node.clientWidth,
      most: node.scrollHeight - node.clientHeight, widest: node.scrollWidth - node.clientWidth,
      centre: box ? [box.left + box.width / 2, box.top + box.height / 2]
        : [innerWidth / 2, innerHeight / 2],
    };
  },

  read: (wanted) => wanted.map(nodeOf).flatMap((node) => node ? readRows(node) : []),

  // For a screenshot: every text and value on the page, and the means to blank some of them.
  shown() {
    const nodes = [];
    const texts = [];
    const boxes = []; // One character of a PIN shows no secret by itself.
    const note = (node, text) => nodes.push(node) && texts.push(text);
    const walk = (node) => {
      if (node.matches?.("input,textarea")) node.maxLength === 1 ? boxes.push(node) : note(node, node.value);
      for (const child of childrenOf(node)) {
        if (child.nodeType === 1) walk(child);
        else if (child.nodeType === 3 && child.data.trim()) note(node, child.data);
      }
    };
    if (document.body) walk(document.body);
    let covers = [];
    const hide = (node) => node.animate({ opacity: [0, 0] }, { duration: 1e9 });
    return {
      texts,
      conceal: (places) => void (covers = [...boxes, ...places.map((n) => nodes[n])].map(hide)),
      reveal: () => covers.forEach((cover) => cover.cancel()),
    };
  },
};

watch(document);
Object.defineProperty(document, Symbol.for("netgent"), { value: commands });
