// Keeps the parts of a page that are marked `data-live` up to date, without losing the reader's place.
"use strict";

{
  const REFRESH_MS = 2000;
  const top = new URL("..", document.currentScript.src);
  // A refused form is shown at the form's address, which can't be fetched.
  const source = new URL(document.getElementById("uploads") ? "bot.html" : "index.html", top);
  const parts = [...document.querySelectorAll("[data-live]")];
  const shown = new Map(parts.map((part) => [part, part.innerHTML]));
  const FOCUSABLE = "a, summary, [tabindex]";

  const localiseTimes = () => {
    for (const time of document.querySelectorAll("time")) {
      const style = { dateStyle: "medium", timeStyle: "short" };
      time.textContent = new Date(time.dateTime).toLocaleString([], style);
      time.title = time.dateTime;
    }
  };

  const replace = (part, fresh) => {
    const focused = [...part.querySelectorAll(FOCUSABLE)].indexOf(document.activeElement);
    const before = [...part.querySelectorAll("[id]")].map((old) => [old.id, old.scrollLeft, old.open]);
    part.replaceChildren(...fresh.childNodes);
    for (const [id, scrollLeft, open] of before) {
      Object.assign(document.getElementById(id) ?? {}, { scrollLeft, open });
    }
    part.querySelectorAll(FOCUSABLE)[focused]?.focus({ preventScroll: true });
    localiseTimes();
  };

  const refresh = async () => {
    const response = await fetch(source);
    if (!response.ok) throw new Error(response.statusText);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const part of parts) {
      const fresh = page.getElementById(part.id);
      if (fresh.innerHTML === shown.get(part)) continue;
      shown.set(part, fresh.innerHTML);
      replace(part, fresh);
    }
  };

  const poll = async () => {
    if (!document.hidden) {
      const reached = await refresh().then(() => true, () => false);
      document.body.classList.toggle("offline", !reached);
    }
    setTimeout(poll, REFRESH_MS);
  };

  document.getElementById("address")?.replaceChildren(top.href);
  localiseTimes();
  setTimeout(poll, REFRESH_MS);
}
