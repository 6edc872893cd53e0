
// Keeps the live page up to date, without disturbing what the reader has opened, sorted, scrolled or focused.

/** The milliseconds between two questions, and how long to wait for the progress and for the whole page. */
const [EVERY, PROGRESS_LIMIT, PAGE_LIMIT] = [1000, 5000, 120_000];
const byId = (id) => document.getElementById(id);

/** What a node is known by as its siblings come, go and change places. @param {Node} node */
function identity(node) {
  if (node.id) return `#${node.id}`;
  if (node.matches?.("tbody tr")) return `row ${node.cells[0].textContent}`;
  return node.matches?.("thead th") ? `column ${node.textContent}` : node.nodeName;
}

/**
 * Makes a node like a fresh one, and keeps every part that is so already.
 * @param {Node} shown @param {Node} fresh @returns {Node} the one that is shown now
 */
function morph(shown, fresh) {
  if (shown.isEqualNode(fresh)) return shown;
  if (!(shown instanceof HTMLElement) || shown.nodeName !== fresh.nodeName) {
    shown.replaceWith(fresh);
    return fresh;
  }
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open") continue;
    if (fresh.hasAttribute(name)) shown.setAttribute(name, fresh.getAttribute(name));
    else shown.removeAttribute(name);
  }
  const spare = new Map([...shown.childNodes].map((child) => [identity(child), []]));
  shown.childNodes.forEach((child) => spare.get(identity(child)).push(child));
  const pairs = [...fresh.childNodes].map((child) => [spare.get(identity(child))?.shift(), child]);
  // Only the first of its sort comes open.
  const hasDetails = shown.querySelector(":scope > details");
  [...spare.values()].flat().forEach((child) => child.remove());
  // No element is moved unless it has changed places with another, as a move resets its scrolling.
  let last = null;
  for (const [own, child] of pairs) {
    if (!own && child.open && hasDetails) child.open = false;
    const after = last ? last.nextSibling : shown.firstChild;
    let next = after;
    while (next && next !== own && !(next instanceof Element)) next = next.nextSibling;
    const isInPlace = own instanceof Element ? next === own : after === own;
    last = isInPlace ? own : shown.insertBefore(own ?? child, after);
    if (own instanceof Text) own.data = child.data;
    else if (own) last = morph(own, child);
  }
  return shown;
}

/** Brings a part of the page up to date. The focus stays on its element, even if that moves. */
function show(shown, fresh) {
  const focused = document.activeElement;
  morph(shown, fresh);
  if (focused?.isConnected && focused !== document.activeElement) focused.focus({ preventScroll: true });
}

/** @param {string} path beside this page @param {AbortSignal} signal @returns {Promise<Response>} */
async function ask(path, signal) {
  // An address with the token in it cannot be fetched. The browser remembers the token.
  const address = new URL(path, location.origin + location.pathname);
  const response = await fetch(address, { cache: "no-store", signal });
  if (!response.ok) throw Object.assign(new Error(), { status: response.status });
  return response;
}

const parse = (html) => new DOMParser().parseFromString(html, "text/html");
const viewer = Math.floor(Math.random() * 2 ** 32);
/** The edition of the report that is shown, the newest that the coordinator has, and when it last answered. */
let [edition, offered, heard] = ["", "", new Date()];
let isAsking = false;
/** @type {AbortController | null} While the whole page is on its way. */
let loading = null;

/** The whole page may take long to come, so the progress does not wait for it. */
async function load() {
  const wanted = offered;
  loading = new AbortController();
  try {
    const fresh = parse(await (await ask("report", AbortSignal.any([loading.signal, AbortSignal.timeout(PAGE_LIMIT)]))).text());
    // A page that was cut short lacks its end.
    if (!fresh.querySelector("main + footer")) return;
    equip(fresh);
    fresh.getElementById("progress").replaceWith(byId("progress").cloneNode(true));
    show(document.querySelector("main"), fresh.querySelector("main"));
    [document.title, edition] = [fresh.title, wanted];
  } catch {
    // The next answer about the progress leads to another try.
  } finally {
    loading = null;
  }
}

/** @param {Error & {status?: number}} error */
function explain({ name, status }) {
  if (status === 401) return "A coordinator answers, but refuses this page's token. Reload, or open the address that it has printed.";
  const what = name === "TimeoutError" ? "does not answer: it hangs, or the line does" : "is gone, or cannot be reached";
  return `The coordinator ${what}. This is what it last showed; the page goes on when it is back.`;
}

async function poll() {
  if (isAsking) return;
  isAsking = true;
  let trouble = "";
  try {
    const limit = AbortSignal.timeout(PROGRESS_LIMIT);
    const answer = await (await ask(`progress?viewer=${viewer}&edition=${edition}`, limit)).json();
    [offered, heard] = [answer.edition, new Date()];
    const fresh = parse(answer.html);
    equip(fresh);
    show(byId("progress"), fresh.getElementById("progress"));
    if (offered && offered !== edition && !loading) load();
  } catch (error) {
    // What has lost this answer will have lost the page too.
    loading?.abort();
    // A coordinator exits once its work has ended. The page still asks, as the study may be run again.
    const isOver = edition === offered && edition.startsWith("last") && error.status !== 401;
    trouble = isOver ? "" : `${explain(error)} `;
  }
  const when = `Last heard from at ${heard.toLocaleTimeString()} on ${heard.toLocaleDateString()}.`;
  const alert = trouble && trouble + when;
  if (byId("gone").textContent !== alert) Object.assign(byId("gone"), { textContent: alert, hidden: !alert });
  byId("heard")?.replaceChildren(when);
  isAsking = false;
}

// A browser slows the timers of a tab that is out of sight, but not those of its workers.
const ticks = new Blob([`setInterval(() => postMessage(0), ${EVERY})`], { type: "text/javascript" });
new Worker(URL.createObjectURL(ticks)).onmessage = poll;
poll();
