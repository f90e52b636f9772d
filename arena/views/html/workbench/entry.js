// Entering the draft, what is entered now, and going back to a kit or an upload.

import { draft, isUnsaved, save, startFrom } from "./draft.js";
import { attempt, button, byId, make, redraw, showView, timeOf } from "./page.js";
import { goToCause, setProblem } from "./problems.js";
import { post, state, watch } from "./site.js";

const isWaiting = (upload) => ["queued", "checking"].includes(upload?.state);
// The site has compared the version that it had.
const isCurrent = () => state.version === draft.version && !isUnsaved();
let sent = null;

function drawEntry() {
  const { entered, last_upload: last, removal, may_upload: mayUpload } = state;
  const isEntered = state.is_entered && isCurrent(), isSent = state.is_last_upload && isCurrent() && isWaiting(last);
  const hasFailed = last?.state === "failed";
  redraw(byId("entry"), [entered, last, removal, mayUpload, isEntered], () => [
    entered
      ? make("span", {}, make("b", {}, `Upload ${entered.id} is entered `), make("small", {}, timeOf(entered.received)))
      : make("span", {}, make("b", {}, removal ? `The organiser has ${removal.how} your bot. ` : "Nothing is entered yet. "), removal?.reason),
    entered && (isEntered
      ? make("span", { className: "same" }, "Your draft is the same. ", make("a", { href: "feedback.html", target: "_blank" }, "See its results"))
      : make("span", { className: "differs" }, "Your draft differs")),
    isWaiting(last) && make("span", { className: "busy" }, `Upload ${last.id} `,
      last.held ? "counts as on time, but the site can't check it yet" : last.place ? `is number ${last.place} in the queue to be checked` : "is being checked"),
    hasFailed && make("span", { className: "bad" }, `Upload ${last.id} failed its check. `, button("See why", () => showView("log"), "link")),
    !mayUpload && !removal && make("span", {}, "Uploads have closed."),
  ]);
  byId("enter").disabled = !mayUpload || isSent || (isEntered && !isWaiting(last));
  byId("enter").classList.toggle("primary", !byId("enter").disabled);
}

function followCheck({ last_upload: last }) {
  const failed = last?.state === "failed" && last.steps.find(({ status }) => status === "failed");
  const isNew = Boolean(failed) && sent === last.id;
  setProblem("check", `Upload ${last?.id} failed the step “${failed?.name}”`, failed?.detail, isNew);
  if (isNew && state.is_last_upload && isCurrent()) goToCause(failed.detail);
  if (isNew) sent = null;
}

// Changes are lost only if they are in no upload.
const isAtStake = () => draft.version > 0 && (isUnsaved() || (draft.edited.size > 0 && !state.is_entered && !state.is_last_upload));

const start = attempt(async (from) => {
  const version = draft.version || state.version; // theirs may be one that can't be opened
  if ((isAtStake() || version > draft.version) && !confirm("Replace your draft? The changes that you have not entered will be lost.")) return;
  byId("versions").close();
  await startFrom(from, version);
  showView("reference");
});

function drawUploads({ uploads, entered }) {
  for (const part of document.querySelectorAll(".own-uploads")) {
    part.hidden = !uploads.length;
    redraw(part.lastElementChild, [uploads, entered], () => uploads.map(({ id, received, state }) => make("li", {},
      make("span", {}, make("b", {}, `Upload ${id} `), make("small", {}, timeOf(received))),
      make("span", { className: `tag ${state}` }, id === entered?.id ? "entered" : state),
      Object.assign(button("Open", () => start({ upload: id })), { ariaLabel: `Open upload ${id}` }))));
  }
}

watch(drawEntry);
watch(followCheck);
watch(drawUploads);
draft.addEventListener("status", drawEntry);
for (const kit of document.querySelectorAll("[data-kit]")) kit.onclick = () => start({ kit: kit.dataset.kit });
byId("enter").onclick = attempt(async () => (sent = (await post("enter", { version: await save() })).last_upload.id));
byId("start-over").onclick = () => {
  byId("at-stake").textContent = isAtStake()
    ? "Your draft has changes that you have not entered. To keep them, enter it or download it first."
    : "Every bot that you enter is kept here, so you can go back to it.";
  byId("versions").showModal();
};
