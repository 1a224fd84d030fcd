// Written by `carry install`, and removed by `carry uninstall`. It turns OpenCode's events into hook payloads.
// An exception fails the prompt or the tool, so only a guard's stop may throw.
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";

const carry = LAUNCHER;
// No other tool starts a process.
const GUARDED = ["bash", "shell", "edit", "multiedit", "write", "patch", "apply_patch"];
const WATCHED = [...GUARDED, "read"];

// What either version of OpenCode asks of us, for the sessions of one folder.
const memoryOf = (directory, { tell = () => {}, variablesOf = () => ({}) }) => {
  const briefs = new Map(); // OpenCode does not store a system text, so every request is given it again
  const subagents = new Map(); // each with the session that the person is in
  const compacted = new Set();

  // Not asynchronous, since OpenCode does not wait for an event's handler when it exits.
  const ask = (event, session, fields, variables) => {
    try {
      const payload = { hook_event_name: event, session_id: session, cwd: directory, transcript_path: carry.database };
      const [program, ...words] = carry.words;
      const { stdout } = spawnSync(program, [...words, "hook", "opencode"], {
        input: JSON.stringify({ ...payload, ...fields }),
        env: { ...process.env, ...variables, ...carry.env },
        encoding: "utf8",
        timeout: 10000,
      });
      const answer = JSON.parse(stdout || "{}");
      if (answer.systemMessage) tell(answer.systemMessage);
      return answer.hookSpecificOutput ?? {};
    } catch {
      return {};
    }
  };

  const hook = (event, session, fields = {}) => {
    const variables = variablesOf(session); // with none, it may be private
    return (variables && ask(event, session, fields, variables).additionalContext) || "";
  };

  // Guards hold in a private session too.
  const atTool = (event, session, fields) => {
    const subagent = subagents.has(session) ? { session_id: subagents.get(session), agent_id: session } : {};
    return ask(event, session, { ...fields, ...subagent }, variablesOf(session) ?? { CARRY_PRIVATE: "1" });
  };

  const brief = (session) => {
    if (!briefs.has(session)) {
      const source = compacted.has(session) ? "compact" : "startup";
      briefs.set(session, hook(subagents.has(session) ? "SubagentStart" : "SessionStart", session, { source }));
    }
    return briefs.get(session);
  };

  return {
    hook,
    brief,
    delegated(session, parent) {
      subagents.set(session, subagents.get(parent) ?? parent);
    },
    beforeTool(session, tool_name, tool_input) {
      const answer = GUARDED.includes(tool_name) ? atTool("PreToolUse", session, { tool_name, tool_input }) : {};
      if (answer.permissionDecision === "deny") throw new Error(answer.permissionDecisionReason);
    },
    afterTool(session, tool_name, tool_input, { output, exit } = {}) {
      const fields = { tool_name, tool_input, tool_response: exit === undefined ? {} : { output, exit } };
      return WATCHED.includes(tool_name) && atTool("PostToolUse", session, fields).additionalContext;
    },
    cue(session, prompt) {
      if (subagents.has(session)) return "";
      brief(session);
      return hook("UserPromptSubmit", session, { prompt });
    },
    afterCompaction(session) {
      compacted.add(session);
      briefs.delete(session);
    },
    close() {
      for (const session of briefs.keys()) hook("SessionEnd", session);
    },
  };
};

// OpenCode 1.
const server = async ({ client, directory }) => {
  const tell = (message) => client.tui.showToast({ body: { message, variant: "info" } }).catch(() => {});
  const memory = memoryOf(directory, { tell });
  return {
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      if (sessionID && memory.brief(sessionID)) system.push(memory.brief(sessionID));
    },
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      if (!typed.length) return;
      const text = memory.cue(sessionID, typed.map((part) => part.text).join("\n"));
      // Parts are ordered by id, so this one comes after the prompt.
      const id = `${parts.at(-1).id}c`;
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },
    "tool.execute.before": async ({ tool, sessionID }, { args }) => memory.beforeTool(sessionID, tool, args),
    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      const text = memory.afterTool(sessionID, tool, args, { output: result?.output, exit: result?.metadata?.exit });
      if (text && result) result.output += `\n\n${text}`;
    },
    "experimental.session.compacting": async ({ sessionID }) => {
      memory.hook("PreCompact", sessionID);
    },
    event: async ({ event: { type, properties } }) => {
      const { id, parentID } = properties?.info ?? {};
      if (type === "session.created" && parentID) memory.delegated(id, parentID);
      if (type === "session.idle") memory.hook("Stop", properties?.sessionID);
      if (type === "session.compacted") memory.afterCompaction(properties?.sessionID);
    },
    dispose: async () => memory.close(),
  };
};

const TURN_ENDS = ["session.execution.succeeded", "session.execution.failed", "session.execution.interrupted"];

// Version 2 runs us in a service, whose environment is not the one that the person started `opencode` with. That one
// is shown only to a shell command as it starts. So we begin one that is a mere comment, and stop it there.
const privacyReader = async ({ shell, tool }) => {
  const asked = new Map();
  await shell.hook("create.before", ({ command, env }) => {
    if (!asked.has(command)) return;
    asked.set(command, { CARRY_PRIVATE: env.CARRY_PRIVATE ?? "" });
    throw new Error("not meant to run");
  });
  return async (sessionID) => {
    const command = `# carryforward ${randomUUID()}`;
    // A server that is this run's own has its environment.
    asked.set(command, process.argv.includes("--stdio") ? {} : undefined);
    try {
      const tools = await tool.list();
      const context = { sessionID, id: command, signal: AbortSignal.timeout(10000), progress: async () => {} };
      await tools.find(({ name }) => name === "shell").execute({ command }, context);
    } catch {}
    const variables = asked.get(command);
    asked.delete(command);
    return variables;
  };
};

// OpenCode 2. Version 1 calls this too, with no `session`.
const setup = async (context) => {
  const { session, event, location, tool } = context;
  if (!session?.hook) return;
  const ours = new Map(); // the variables of this folder's sessions: a service tells each plug-in of every folder's
  const memory = memoryOf(location.directory, { variablesOf: (sessionID) => ours.get(sessionID) });
  const privacyOf = await privacyReader(context);

  const meet = async (sessionID) => {
    const parent = (await session.get({ sessionID }).catch(() => {}))?.parentID;
    if (parent) memory.delegated(sessionID, parent);
    ours.set(sessionID, ours.has(parent) ? ours.get(parent) : await privacyOf(parent ?? sessionID));
  };

  await session.hook("context", async ({ sessionID, system }) => {
    if (!ours.has(sessionID)) await meet(sessionID);
    const text = memory.brief(sessionID);
    if (text) system.push({ type: "text", text });
  });
  await session.hook("prompt", async ({ sessionID, prompt }) => {
    await meet(sessionID); // each time, since it may have been resumed from another terminal
    // A message of its own: what is added to the prompt is stored as the person's words.
    const text = memory.cue(sessionID, prompt.text);
    if (text) await session.synthetic({ sessionID, text, resume: false }).catch(() => {});
  });
  await session.hook("compaction", async ({ sessionID }) => {
    if (!ours.has(sessionID)) await meet(sessionID);
    memory.hook("PreCompact", sessionID);
  });
  await tool.hook("execute.before", async ({ tool, sessionID, input }) => {
    if (ours.has(sessionID)) memory.beforeTool(sessionID, tool, input);
  });
  await tool.hook("execute.after", async ({ tool, sessionID, input, result }) => {
    if (!ours.has(sessionID) || !Array.isArray(result?.content)) return;
    const text = memory.afterTool(sessionID, tool, input, result.output ?? {});
    if (text) result.content = [...result.content, { type: "text", text }];
  });

  const closing = new AbortController();
  const listen = async () => {
    for await (const { type, data } of event.subscribe({ signal: closing.signal })) {
      if (!ours.has(data?.sessionID)) continue;
      if (TURN_ENDS.includes(type)) memory.hook("Stop", data.sessionID);
      if (type === "session.compaction.ended") memory.afterCompaction(data.sessionID);
    }
  };
  listen().catch(() => {});
  return () => {
    closing.abort();
    memory.close();
  };
};

export default { id: "carryforward", server, setup };
