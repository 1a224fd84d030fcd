// Written by `carry install`, and removed by `carry uninstall`. It turns OpenCode's events into hook payloads.
// Nothing here may throw: an exception would fail the person's prompt.
import { spawnSync } from "node:child_process";

const carry = LAUNCHER;

export const Carryforward = async ({ client, directory }) => {
  const briefs = new Map(); // OpenCode does not store a system text, so every request is given it again
  const subagents = new Set();
  const compacted = new Set();

  // Not asynchronous, since OpenCode does not wait for an event's handler when it exits.
  const hook = (event, session, fields = {}) => {
    try {
      const payload = { hook_event_name: event, session_id: session, cwd: directory, transcript_path: carry.database };
      const [program, ...words] = carry.words;
      const { stdout } = spawnSync(program, [...words, "hook", "opencode"], {
        input: JSON.stringify({ ...payload, ...fields }),
        env: { ...process.env, ...carry.env },
        encoding: "utf8",
        timeout: 10000,
      });
      const answer = JSON.parse(stdout || "{}");
      if (answer.systemMessage) {
        client.tui.showToast({ body: { message: answer.systemMessage, variant: "info" } }).catch(() => {});
      }
      return answer.hookSpecificOutput?.additionalContext ?? "";
    } catch {
      return "";
    }
  };

  const brief = (session) => {
    if (!briefs.has(session)) {
      const source = compacted.has(session) ? "compact" : "startup";
      briefs.set(session, hook(subagents.has(session) ? "SubagentStart" : "SessionStart", session, { source }));
    }
    return briefs.get(session);
  };

  return {
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      if (sessionID && brief(sessionID)) system.push(brief(sessionID));
    },
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      if (subagents.has(sessionID) || !typed.length) return;
      brief(sessionID);
      const text = hook("UserPromptSubmit", sessionID, { prompt: typed.map((part) => part.text).join("\n") });
      // Parts are ordered by id, so this one comes after the prompt.
      const id = `${parts.at(-1).id}c`;
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },
    "experimental.session.compacting": async ({ sessionID }) => {
      hook("PreCompact", sessionID);
    },
    event: async ({ event: { type, properties } }) => {
      if (type === "session.created" && properties?.info?.parentID) subagents.add(properties.info.id);
      if (type === "session.idle") hook("Stop", properties?.sessionID);
      if (type === "session.compacted") {
        compacted.add(properties?.sessionID);
        briefs.delete(properties?.sessionID);
      }
    },
    dispose: async () => {
      for (const session of briefs.keys()) hook("SessionEnd", session);
    },
  };
};
