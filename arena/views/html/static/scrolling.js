// Marks each table that is wider than its frame, since a phone draws no scroll bar.
"use strict";

{
  const mark = () => {
    for (const frame of document.querySelectorAll(".panel:has(> table), article table")) {
      const scrolls = frame.scrollWidth > frame.clientWidth + 1;
      frame.classList.toggle("scrolls", scrolls);
      if (scrolls) frame.tabIndex = 0; // so that the arrow keys can scroll it
    }
  };
  addEventListener("resize", mark);
  new MutationObserver(mark).observe(document.body, { childList: true, subtree: true });
  mark();
}
