// Talking to the site. Each answer but the draft's is the whole state, which goes to the watchers.

const BUSY_MS = 400, QUEUED_MS = 1500, IDLE_MS = 4000;
const watchers = [];
let timer = null, posts = 0;

export let state = null;
export const watch = (watcher) => watchers.push(watcher);
export const refusal = (message, status) => Object.assign(new Error(message), { status });

export async function request(path, order) {
  // The site refuses this if someone else has signed in since, in another tab.
  const address = `api/workbench${path}?for=${document.body.dataset.person}`;
  const options = order && { method: "POST", body: JSON.stringify(order, (_, each) => each?.toWellFormed?.() ?? each) };
  const response = await fetch(address, options).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (!answer) throw refusal("The site is not answering.", 0);
  if (!response.ok) throw refusal(answer.error, response.status);
  return answer;
}

function publish(fresh) {
  state = fresh;
  for (const watcher of watchers) watcher(state);
}

export async function post(action, order) {
  const answer = await request(`/${action}`, order);
  posts++;
  publish(answer);
  pollLater();
  return answer;
}

export async function poll() {
  const before = posts;
  try {
    const fresh = document.hidden && state ? null : await request("");
    if (fresh && posts === before) publish(fresh); // or else it may be older than the post's answer
    document.body.classList.remove("unreached");
  } catch (error) {
    if (!("status" in error)) throw error;
    document.body.classList.add("unreached");
    dispatchEvent(new CustomEvent("unreached", { detail: error }));
  } finally {
    pollLater();
  }
}

function pollLater() {
  const { latest, question, last_upload: upload } = state ?? {};
  const isBusy = latest?.state === "running" || latest?.place <= 2 && latest.place || (question && !question.answer && !question.error);
  const isWaiting = latest?.place || latest?.awaits_review || ["queued", "checking"].includes(upload?.state);
  clearTimeout(timer);
  timer = setTimeout(poll, isBusy ? BUSY_MS : isWaiting ? QUEUED_MS : IDLE_MS);
}

document.addEventListener("visibilitychange", () => document.hidden || poll());
