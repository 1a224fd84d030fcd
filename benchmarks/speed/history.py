"""A made-up history of any size. A smaller one is the start of a larger one.

Projects come and go, but one lasts throughout and so grows with the history. The mix of turns, replies, calls and
edits in a megabyte follows public sessions of Claude Code, Codex and SpecStory.
"""

import random
from datetime import UTC, datetime, timedelta
from itertools import count

from benchmarks.speed.formats import ClaudeCode, Codex, Neutral, SpecStory
from benchmarks.speed.material import Material

MB = 10**6
LASTING, FIRST = "lasting", "project-0"
LASTING_SHARE = 0.2
# Shares of the sessions. SpecStory and the neutral format name no folder, so they all fall to the current project.
AGENTS = {ClaudeCode: 64, Codex: 16, SpecStory: 17, Neutral: 3}
FIRST_DAY = datetime(2024, 1, 1, tzinfo=UTC)


def folder_of(project):
    return f"/made-up/code/{project}"


def write(top, megabytes):
    """Gives the files, oldest first."""
    chance, files, written = random.Random(1), [], 0
    passing, lasting = _passing_projects(chance), Material(LASTING)
    project, material, left = next(passing)
    while written < megabytes * MB:
        if left <= 0:
            project, material, left = next(passing)
        name, words = (LASTING, lasting) if chance.random() < LASTING_SHARE else (project, material)
        [agent] = chance.choices(list(AGENTS), list(AGENTS.values()))
        log = agent(words, folder_of(name), FIRST_DAY + timedelta(hours=8 * len(files)))
        for _ in range(min(words.size(5, 1.15), 400)):
            turn(log)
        files.append(top / name / f"{log.time:%Y-%m-%d}-{log.id}{log.suffix}")
        files[-1].parent.mkdir(parents=True, exist_ok=True)
        size = files[-1].write_bytes(log.take())
        written, left = written + size, left - size * (name == project)
    return files


def turn(log):
    """The person says something, and the agent works on it and reports."""
    material = log.material
    log.prompt(material.prompt())
    for _ in range(material.size(4.3)):
        kind, file = material.chance.random(), material.file()
        if material.chance.random() < 0.43:
            log.reply(material.remark())
        if kind < 0.3:
            log.read(file, material.code(file, material.size(70)))
        elif kind < 0.52:
            log.edit(file, material.code(file, material.size(6)), material.code(file, material.size(13)))
        else:
            output = material.log(material.size(11, 1.2))
            secret = f"\nAPI_TOKEN={material.noise(32)}" * (kind > 0.995)
            log.shell(f"grep -rn {material.topic()} src && pytest -q {file}", output + secret)
    log.reply(material.report())


def _passing_projects(chance):
    """Each with the bytes that it will reach. The first is as large as a typical public series."""
    for number in count():
        name = f"project-{number}"
        yield name, Material(name), 20 * MB * (chance.lognormvariate(0, 0.9) if number else 1)
