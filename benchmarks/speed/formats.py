"""Writes a made-up session as each agent would, with the bookkeeping that is most of a real log."""

from datetime import timedelta

import msgspec


class Log:
    suffix = ".jsonl"

    def __init__(self, material, folder, started):
        self.material, self.folder, self.time, self.id = material, folder, started, material.id()
        self.lines = []
        self.begin()

    def begin(self):
        pass

    def now(self):
        self.time += timedelta(milliseconds=self.material.size(3000))
        return f"{self.time:%Y-%m-%dT%H:%M:%S.%f}"[:-3] + "Z"

    def add(self, **record):
        self.lines.append(msgspec.json.encode(record) + b"\n")

    def take(self):
        """What has been written since the last time."""
        written, self.lines = b"".join(self.lines), []
        return written

    def read(self, file, lines):
        self.shell(f"sed -n '1,{len(lines)}p' {file}", "\n".join(lines))


class ClaudeCode(Log):
    def begin(self):
        self.last, self.branch = None, self.material.chance.choice(["main", f"feature/{self.material.topic()}"])

    def record(self, kind, **fields):
        parent, self.last = self.last, self.material.id()
        place = {"cwd": self.folder, "sessionId": self.id, "version": "2.1.63", "gitBranch": self.branch}
        common = {"isSidechain": False, "userType": "external", **place, "type": kind}
        self.add(parentUuid=parent, **common, **fields, uuid=self.last, timestamp=self.now())

    def assistant(self, **block):
        size, noise = self.material.size, self.material.noise
        usage = {"input_tokens": size(3), "cache_creation_input_tokens": size(900), "output_tokens": size(90)}
        usage |= {"cache_read_input_tokens": size(60_000), "service_tier": "standard", "inference_geo": "not_available"}
        usage["cache_creation"] = {"ephemeral_5m_input_tokens": 0, "ephemeral_1h_input_tokens": size(900)}
        message = {"model": "made-up", "id": f"msg_{noise(16)}", "role": "assistant", "content": [block]}
        self.record("assistant", message=message | {"stop_reason": None, "usage": usage}, requestId=f"req_{noise(16)}")

    def tool(self, name, arguments, output, details):
        material, call = self.material, f"toolu_{self.material.noise(24)}"
        if material.chance.random() < 0.15:
            self.assistant(type="thinking", thinking=material.remark(), signature=material.noise(material.size(800)))
        self.assistant(type="tool_use", id=call, name=name, input=arguments)
        for _ in range(material.size(1.3, 0.8)):
            hook = {"type": "hook_progress", "hookEvent": "PostToolUse", "hookName": f"PostToolUse:{name}"}
            self.record("progress", data=hook | {"command": "callback"}, parentToolUseID=call, toolUseID=call)
        result = {"tool_use_id": call, "type": "tool_result", "content": output}
        self.record("user", message={"role": "user", "content": [result]}, toolUseResult=details)

    def prompt(self, text):
        content = text
        if self.material.chance.random() < 0.01:
            image = {"type": "base64", "media_type": "image/png", "data": self.material.noise(250_000)}
            content = [{"type": "text", "text": text}, {"type": "image", "source": image}]
        self.record("user", message={"role": "user", "content": content})

    def reply(self, text):
        self.assistant(type="text", text=text)

    def shell(self, command, output):
        self.tool("Bash", {"command": command}, output, {"stdout": output, "stderr": "", "interrupted": False})

    def read(self, file, lines):
        path, numbered = f"{self.folder}/{file}", "\n".join(f"{row:6}→{line}" for row, line in enumerate(lines, 1))
        self.tool("Read", {"file_path": path}, numbered, {"file": {"filePath": path, "content": "\n".join(lines)}})

    def edit(self, file, old, new):
        path, old, new = f"{self.folder}/{file}", "\n".join(old), "\n".join(new)
        details = {"oldString": old, "newString": new, "originalFile": "\n".join(self.material.files[file][:400])}
        self.tool("Edit", {"file_path": path, "old_string": old, "new_string": new}, f"{path} was updated.", details)


class Codex(Log):
    def begin(self):
        instructions = {"text": self.material.report()}
        self.record("session_meta", id=self.id, timestamp=self.now(), cwd=self.folder, base_instructions=instructions)

    def record(self, kind, **payload):
        self.add(timestamp=self.now(), type=kind, payload=payload)

    def prompt(self, text):
        self.record("turn_context", turn_id=self.material.id(), cwd=self.folder, approval_policy="never")
        self.record("response_item", type="message", role="user", content=[{"type": "input_text", "text": text}])
        self.record("event_msg", type="user_message", message=text, images=[])

    def reply(self, text):
        self.record("event_msg", type="agent_message", message=text)
        self.record("response_item", type="message", role="assistant", content=[{"type": "output_text", "text": text}])

    def tool(self, kind, output, **call):
        material, name = self.material, f"call_{self.material.noise(24)}"
        self.record("response_item", type="reasoning", encrypted_content=material.noise(material.size(700)))
        self.record("response_item", type=kind, call_id=name, **call)
        usage = {f"{part}_tokens": material.size(9000) for part in ("input", "cached_input", "output", "total")}
        self.record("event_msg", type="token_count", info={"total_token_usage": usage, "last_token_usage": usage})
        self.record("response_item", type=f"{kind}_output", call_id=name, output=f"Exit code: 0\nOutput:\n{output}")

    def shell(self, command, output):
        arguments = msgspec.json.encode({"command": command, "workdir": self.folder}).decode()
        self.tool("function_call", output, name="shell_command", arguments=arguments)
        self.record("event_msg", type="exec_command_end", command=command, aggregated_output=output, exit_code=0)

    def edit(self, file, old, new):
        hunk = "\n".join([*(f"-{line}" for line in old), *(f"+{line}" for line in new)])
        patch = f"*** Begin Patch\n*** Update File: {file}\n@@\n{hunk}\n*** End Patch"
        self.tool("custom_tool_call", f"Updated {file}", name="apply_patch", input=patch)


class SpecStory(Log):
    suffix = ".md"

    def begin(self):
        time = self.clock()
        self.write(f"<!-- Generated by SpecStory, Markdown v2.1.0 -->\n\n# {time}")
        self.write(f"<!-- Claude Code Session {self.id} ({time}) -->")

    def clock(self):
        return f"{self.now()[:19].replace('T', ' ')}Z"

    def write(self, text):
        self.lines.append(f"{text}\n\n".encode())

    def prompt(self, text):
        self.write(f"_**User ({self.clock()})**_\n\n{text}\n\n---")

    def reply(self, text):
        self.write(f"_**Agent (made-up {self.clock()})**_\n\n{text}")

    def tool(self, kind, name, subject, body):
        opening = f'<tool-use data-tool-type="{kind}" data-tool-name="{name}"><details>'
        self.reply(f"{opening}\n<summary>Tool use: **{name}**</summary>\n`{subject}`\n\n{body}\n</details></tool-use>")

    def shell(self, command, output):
        self.tool("shell", "Bash", command, f"```text\n{output}\n```")

    def edit(self, file, old, new):
        hunk = "\n".join([*(f"-{line}" for line in old), *(f"+{line}" for line in new)])
        self.tool("write", "Edit", f"./{file}", f"```diff\n{hunk}\n```")


class Neutral(Log):
    def prompt(self, text):
        self.add(role="user", content=text, timestamp=self.now())

    def reply(self, text):
        self.add(role="assistant", content=text, timestamp=self.now())

    def tool(self, name, arguments, output):
        call = {"id": self.material.id(), "name": name, "arguments": arguments}
        self.add(role="assistant", content="", tool_calls=[call], timestamp=self.now())
        self.add(role="tool", tool_call_id=call["id"], content=output, timestamp=self.now())

    def shell(self, command, output):
        self.tool("bash", {"command": command}, output)

    def edit(self, file, old, new):
        self.tool("edit", {"path": file, "old_string": "\n".join(old), "new_string": "\n".join(new)}, "Done.")
