// What is cut off, overlaps, is too small or too faint on the page as it is laid out.
(isPrint) => {
  const faults = [];
  const fault = (what, element) => faults.push(`${what}: ${element.textContent.slice(0, 60)}`);
  const all = (selector, root = document) => [...root.querySelectorAll(selector)].filter((own) => own.checkVisibility());
  const root = document.documentElement;
  if (root.scrollWidth > root.clientWidth) faults.push(`the page scrolls sideways: ${root.scrollWidth}`);

  for (const svg of all("svg")) {
    const frame = svg.getBoundingClientRect();
    const texts = [...svg.querySelectorAll("text")].filter((text) => text.textContent.trim());
    // Firefox pads the box of a text, but not those of its letters.
    const boxes = texts.map((text) => {
      const letters = Array.from({ length: text.getNumberOfChars() }, (_, at) => text.getExtentOfChar(at)).filter((own) => own.width > 0);
      const corner = (pick, far) =>
        new DOMPoint(pick(...letters.map((own) => own.x + far * own.width)), pick(...letters.map((own) => own.y + far * own.height))).matrixTransform(text.getScreenCTM());
      const [from, to] = [corner(Math.min, 0), corner(Math.max, 1)];
      return { left: from.x, top: from.y, right: to.x, bottom: to.y };
    });
    const scale = frame.width / svg.viewBox.baseVal.width;
    boxes.forEach((box, index) => {
      const overhang = Math.max(frame.left - box.left, box.right - frame.right, frame.top - box.top, box.bottom - frame.bottom);
      if (overhang > 0.5) fault("a label is cut off", texts[index]);
      if (scale * parseFloat(getComputedStyle(texts[index]).fontSize) < 9.99) fault("a label is small", texts[index]);
      const shared = (other, from, to) => Math.min(box[to], other[to]) - Math.max(box[from], other[from]);
      const meets = (other) => shared(other, "top", "bottom") > 1 && shared(other, "left", "right") > 0.5;
      if (boxes.slice(0, index).some(meets)) fault("labels overlap", texts[index]);
    });
  }

  for (const element of all("h1, h2, h3, p, pre, summary, th, td, small, button, figcaption")) {
    if (parseFloat(getComputedStyle(element).fontSize) < 10) fault("text is small", element);
    const isBox = getComputedStyle(element).display !== "inline";
    if (isBox && element.scrollWidth > element.clientWidth + 1) fault("text leaves its box", element);
    if (isPrint && element.getBoundingClientRect().right > root.clientWidth + 1) fault("paper cuts it", element);
  }

  for (const heading of all("th, td, summary").filter((own) => /=/.test(own.textContent))) {
    const texts = document.createTreeWalker(heading, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      for (const { 0: number, index } of texts.currentNode.data.matchAll(/-?\d[\d.]*(e-?\d+)?/g)) {
        const range = new Range();
        range.setStart(texts.currentNode, index);
        range.setEnd(texts.currentNode, index + number.length);
        const tops = [...range.getClientRects()].filter((box) => box.width > 0).map((box) => box.top);
        if (Math.max(...tops) - Math.min(...tops) > 5) fault("a number is broken", heading);
      }
    }
  }

  // WCAG's contrast, of text against the page.
  const light = (colour) => {
    const [r, g, b] = colour.match(/[\d.]+/g).map((level) => ((level / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const paper = light(getComputedStyle(document.body).backgroundColor);
  const isFaint = (colour) => Math.max(light(colour) / paper, paper / light(colour)) < 4.5;
  all("p, a, summary small").filter((own) => isFaint(getComputedStyle(own).color)).forEach((own) => fault("faint", own));
  for (const svg of all("svg")) {
    if (isFaint(getComputedStyle(svg.querySelector("text")).fill)) fault("a figure's text is faint", svg);
    if (light(getComputedStyle(svg.querySelector("rect")).fill) !== paper) fault("a figure has another ground", svg);
  }
  return [...new Set(faults)];
}
