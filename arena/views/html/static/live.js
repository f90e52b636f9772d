// What a site's pages do beyond a report's. Parts that are marked `data-live` are kept up to date,
// without losing the reader's place, and forms are sent once.
"use strict";

{
  const REFRESH_MS = 2000, SLOW_REFRESH_MS = 5000, DOWNLOAD_MS = 3000;
  const top = new URL("..", document.currentScript.src);
  // The answer to a form is shown at the form's address, where a reload would send it again.
  if (document.body.dataset.address) history.replaceState(null, "", new URL(document.body.dataset.address, top));
  const parts = [...document.querySelectorAll("[data-live]")];
  const pause = parts.every((part) => part.dataset.live) ? SLOW_REFRESH_MS : REFRESH_MS;
  const shown = new Map(parts.map((part) => [part, part.innerHTML]));
  const FOCUSABLE = "a, summary, input, select, button, [tabindex]";

  const localiseTimes = () => {
    const style = { year: "numeric", month: "short", day: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "short" };
    const format = new Intl.DateTimeFormat([], style);
    for (const time of document.querySelectorAll("time")) {
      time.textContent = format.format(new Date(time.dateTime));
      time.title = time.dateTime;
    }
  };

  // Rows move, so an element is known by what it is and where, not by its turn.
  const identity = (element) =>
    [element.tagName, element.closest("[id]").id, element.getAttribute("href") ?? (element.matches("button") && element.textContent)].join();

  const replace = (part, fresh) => {
    const focused = part.contains(document.activeElement) && identity(document.activeElement);
    const before = [...part.querySelectorAll("[id]")];
    const scrolled = before.map(({ scrollLeft, scrollTop }) => ({ scrollLeft, scrollTop }));
    part.replaceChildren(...fresh.childNodes);
    before.forEach((old, number) => {
      const now = document.getElementById(old.id);
      if (old.matches("input, select")) now?.replaceWith(old); // with what has been typed or chosen
      else Object.assign(now ?? {}, scrolled[number], { open: old.open });
    });
    [...part.querySelectorAll(FOCUSABLE)].find((each) => identity(each) === focused)?.focus({ preventScroll: true });
    localiseTimes();
  };

  const refresh = async () => {
    const response = await fetch(location.href);
    if (response.status >= 500) throw new Error(response.statusText);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    // It has become another page, as when someone has signed in or out in another tab.
    const isAnothers = page.body.dataset.for !== document.body.dataset.for;
    if (isAnothers || parts.some((part) => !page.getElementById(part.id))) return location.reload();
    for (const part of parts) {
      const fresh = page.getElementById(part.id);
      if (fresh.innerHTML === shown.get(part) || part.querySelector("form[aria-busy], select:focus")) continue;
      shown.set(part, fresh.innerHTML);
      replace(part, fresh);
    }
  };

  const poll = async () => {
    if (!document.hidden) {
      const reached = await refresh().then(() => true, () => false);
      document.body.classList.toggle("offline", !reached);
    }
    setTimeout(poll, pause);
  };

  addEventListener("submit", (event) => {
    const form = event.target;
    if (form.method !== "post") return;
    if (form.hasAttribute("aria-busy")) return event.preventDefault();
    form.setAttribute("aria-busy", "true");
    if ("downloads" in form.dataset) setTimeout(() => form.removeAttribute("aria-busy"), DOWNLOAD_MS);
  });
  // Enter presses a form's first button, which only signs in, and would drop a file that is chosen.
  addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.matches("#token, #stay") || !document.getElementById("bot")?.files.length) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  });
  // Escape stops a page that is loading, and the form must then work again.
  addEventListener("keydown", ({ key }) => {
    if (key === "Escape") document.querySelector("form[aria-busy]")?.removeAttribute("aria-busy");
  });
  // Back must not show what was private to someone who has since signed out.
  addEventListener("pagehide", ({ persisted }) => (document.body.hidden = persisted));
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

  for (const [id, value] of Object.entries(JSON.parse(document.getElementById("typed")?.textContent ?? "{}"))) {
    Object.assign(document.getElementById(id) ?? {}, { value });
  }
  for (const each of document.querySelectorAll("#address, .address")) each.replaceChildren(top.href);
  localiseTimes();
  if (parts.length) setTimeout(poll, pause);
}
