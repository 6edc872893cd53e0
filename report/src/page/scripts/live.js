
// Keeps the live page up to date, without disturbing what the reader has opened, sorted, scrolled or focused.

const main = document.querySelector("main");
const isLive = () => main.hasAttribute("data-live");
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Makes a node like a fresh one, and keeps every part that is so already. @param {Node} shown @param {Node} fresh */
function morph(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  if (shown.nodeName !== fresh.nodeName || !(shown instanceof HTMLElement)) return shown.replaceWith(fresh);
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open") continue;
    if (fresh.hasAttribute(name)) shown.setAttribute(name, fresh.getAttribute(name));
    else shown.removeAttribute(name);
  }
  // Children are matched by id, and those with none by their order. Nothing that stays is moved, which would reset it.
  const ids = new Set([...fresh.children].map((child) => child.id));
  [...shown.children].filter((child) => child.id && !ids.has(child.id)).forEach((child) => child.remove());
  const named = new Map([...shown.children].filter((child) => child.id).map((child) => [child.id, child]));
  let next = shown.firstChild;
  for (const child of [...fresh.childNodes]) {
    const own = child.id ? named.get(child.id) : next && !next.id && next;
    if (!own) {
      // Only the first of its sort comes open.
      if (child.open && shown.querySelector(":scope > details")) child.open = false;
      shown.insertBefore(child, next);
      continue;
    }
    while (child.id && next && next !== own && !next.id) {
      next = next.nextSibling;
      (next?.previousSibling ?? shown.lastChild).remove();
    }
    if (own === next) next = next.nextSibling;
    else shown.insertBefore(own, next);
    morph(own, child);
  }
  while (next && shown.lastChild !== next) shown.lastChild.remove();
  next?.remove();
}

/** Shows the page at an address beside this one. @param {string} path @returns {Promise<boolean>} whether it came */
async function follow(path) {
  try {
    // An address with the token in it cannot be fetched. The browser remembers the token.
    const response = await fetch(new URL(path, location.origin + location.pathname), { cache: "no-store" });
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main");
    if (!response.ok || !fresh) return false;
    if (isLive()) {
      equip(fresh);
      morph(main, fresh);
    }
    return true;
  } catch {
    return false;
  }
}

/** The coordinator answers this once the work has ended, and before it exits. */
async function awaitEnd() {
  while (isLive()) {
    if (await follow("end")) document.getElementById("gone").hidden = true;
    await pause(1000);
  }
}

/** A large study takes a while to show, and is asked for less often. */
async function poll() {
  for (let took = 0; await pause(Math.max(1000, 10 * took)), isLive(); ) {
    const start = performance.now();
    const came = await follow(".");
    document.getElementById("gone").hidden = came || !isLive();
    took = came ? performance.now() - start : 0;
  }
}

awaitEnd();
poll();
