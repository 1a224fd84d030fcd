// Written by `carry`, and removed by `carry uninstall`. It has the model answer what `carry` asks about past sessions.
// All of it runs on timers, so no turn waits for it, and it is dropped when Claude Code exits.
const carry = LAUNCHER;
const MINUTE = 60_000;

let busy = false;
let restUntil = 0;

// Gives the next call to make, or none.
async function relay($, message) {
  const byLogin = (await $.session.authorize())?.kind === "bearer";
  const { stdout } = await $.process.run([...carry.words, "ingest", "--relay"], {
    stdin: JSON.stringify({ ...message, byLogin }),
    env: carry.env,
    timeoutMs: 10 * MINUTE,
  });
  return JSON.parse(stdout);
}

async function answer($, { model, effort, prompt, maxTokens, timeoutMs }) {
  try {
    return await $.model.complete({ model, effort, prompt, maxTokens, timeoutMs });
  } catch (error) {
    return { reason: "refused", error: String(error?.message ?? error) };
  }
}

async function work($) {
  if (busy) return;
  busy = true;
  try {
    if ((await $.clock.now()) < restUntil) return;
    let next = await relay($, {});
    while (next.request) next = await relay($, { id: next.id, result: await answer($, next.request) });
    if (next.failed) restUntil = (await $.clock.now()) + 60 * MINUTE;
  } catch (error) {
    $.ui.log(`carry: ${error}`, { to: "debug" });
  } finally {
    busy = false;
  }
}

export function register(on) {
  on("session.start", async ($, e, next) => {
    // A short script would exit before the answer came, and have paid for nothing.
    $.clock.after(e.isInteractive ? 500 : 15_000, () => work($));
    $.clock.every(5 * MINUTE, () => work($));
    return next(e);
  });
  on("session.end", async ($, e, next) => {
    // Claude Code goes on with another session. The second look is for a slow capture, or a call under way.
    if (e.reason === "clear" || e.reason === "resume") {
      for (const wait of [3000, 30_000]) $.clock.after(wait, () => work($));
    }
    return next(e);
  });
}
