"""Drives `burin mcp` with the official Python SDK. Arguments: the binary, a folder, and the protocol mode."""

import asyncio
import base64
import contextlib
import os
import subprocess
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters, types

BURIN, FOLDER, MODE = sys.argv[1], Path(sys.argv[2]), sys.argv[3]
SERVER = StdioServerParameters(command=BURIN, args=["mcp"], env=dict(os.environ, BLENDER_PORT="1"))
WRITE = f"kit.add('cube', 'Written')\nwith open({str(FOLDER / 'out')!r}, 'a') as f: f.write('x')"


def launch():
    said = subprocess.run([BURIN, "launch", "--headless"], check=True, capture_output=True, text=True).stdout
    return int(said.split("pid ")[1].split(",")[0])


async def python(client, code):
    return await client.call_tool("execute_blender_code", {"code": code})


async def names(client):
    return (await python(client, "print(*sorted(D.objects.keys()))")).content[0].text


async def until(condition):
    while not await condition():
        await asyncio.sleep(0.02)


async def tools_and_undo(client):
    tools = {tool.name: tool.annotations for tool in (await client.list_tools()).tools}
    assert tools["get_scene_info"].read_only_hint and tools["execute_blender_code"].destructive_hint
    assert "generate_model" not in tools
    assert "Poly Haven" in (await client.get_prompt("build_scene")).messages[0].content.text
    early = await client.call_tool("get_scene_info", {})
    assert early.is_error and "burin launch" in early.content[0].text

    pid = launch()
    added = await python(client, "kit.add('cube', 'A')")
    assert added.structured_content["receipt"]["added"][0]["name"] == "A", added
    await client.call_tool("undo_group", {"name": "two more"})
    await python(client, "kit.add('cube', 'B')")
    await python(client, "kit.add('cube', 'C')")
    assert "two more" in (await client.call_tool("undo", {})).content[0].text
    assert await names(client) == "A Camera Cube Light"
    await python(client, "D.objects.remove(D.objects['A'])")
    await python(client, "D.objects['Cube'].location.x = 2")
    reverted = await client.call_tool("undo", {"revert": 2})
    assert reverted.structured_content["receipt"]["added"][0]["name"] == "A", reverted
    picture = (await client.call_tool("get_viewport_screenshot", {"max_size": 64})).content[1]
    assert base64.b64decode(picture.data).startswith(b"\x89PNG")
    refused = await python(client, WRITE)
    assert refused.is_error and "--yes" in refused.content[0].text
    return pid


async def progress_and_cancelling(client):
    await python(client, "C.scene.render.engine = 'CYCLES'; C.scene.cycles.samples = 1")
    seen = []

    async def note(_progress, _total, message):
        seen.append(message)

    await client.call_tool("render", {"size": 16}, progress_callback=note)
    assert seen
    endless = {"code": "kit.add('cube', 'Half')\nwhile True: pass", "timeout": 3600}
    with contextlib.suppress(asyncio.TimeoutError):
        await asyncio.wait_for(client.call_tool("execute_blender_code", endless), 0.5)
    assert await names(client) == "A Camera Cube Light"


async def restarting(client, pid):
    os.kill(pid, 9)

    async def gone():
        return (await client.call_tool("get_scene_info", {})).is_error

    await until(gone)
    launch()
    assert await names(client) == "Camera Cube Light"


async def eliciting():
    questions = []

    async def answer(_context, params):
        questions.append(params.message)
        return (
            types.ElicitResult(action="accept", content={}) if questions[1:] else types.ElicitResult(action="decline")
        )

    async with Client(SERVER, mode=MODE, elicitation_callback=answer) as client:
        assert "declined" in (await python(client, WRITE)).content[0].text
        assert not (await python(client, WRITE)).is_error
        assert await names(client) == "Camera Cube Light Written"
    assert len(questions) == 2 and "f.write" in questions[0] and (FOLDER / "out").read_text() == "x"


async def paused_questions_and_undo():
    questions, answers = [], [{"allow": "once"}, {"reason": "keep it"}, {"allow": "conversation"}, {}]
    out, folder = FOLDER / "out", FOLDER / f"five-{MODE}"

    async def answer(_context, params):
        questions.append(params.message)
        return types.ElicitResult(action="accept", content=answers.pop(0))

    async with Client(SERVER, mode=MODE, elicitation_callback=answer) as client:
        said = (await python(client, f"{WRITE}\nimport os; os.remove(f.name)")).content[0].text
        assert "keep it" in said and "Line 3" in questions[1] and out.read_text() == "x", (said, questions)
        folder.mkdir()
        for name in "ab":
            await python(client, f"for i in range(5): open({str(folder / name)!r} + str(i), 'w').close()")
        assert len(questions) == 3 and len(list(folder.iterdir())) == 10, questions
        said = (await client.call_tool("undo", {})).content[0].text
        assert "Removed" in said and len(list(folder.iterdir())) == 5, said


async def main():
    async with Client(SERVER, mode=MODE) as client:
        pid = await tools_and_undo(client)
        await progress_and_cancelling(client)
        await restarting(client, pid)
    await eliciting()
    await paused_questions_and_undo()


asyncio.run(asyncio.wait_for(main(), 180))
