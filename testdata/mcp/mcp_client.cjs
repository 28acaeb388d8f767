// Drives `burin mcp` with the official TypeScript SDK. Arguments: the binary and a folder. Blender is running.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

const [burin, folder] = process.argv.slice(2);

async function connect(...flags) {
  const client = new Client({ name: "test", version: "1" });
  const server = { command: burin, args: ["mcp", "--yes", ...flags], env: process.env };
  await client.connect(new StdioClientTransport(server));
  return client;
}

const text = (result) => result.content[0].text;
const isRunning = (result) => result.structuredContent?.status === "running";
const send = (client, name, args, options) => client.callTool({ name, arguments: args }, undefined, options);

async function call(client, name, args = {}) {
  let result;
  do result = await send(client, name, args);
  while (isRunning(result));
  assert(!result.isError, text(result));
  return result;
}

const python = (client, code) => call(client, "execute_blender_code", { code });
const names = async (client) => text(await python(client, "print(*sorted(D.objects.keys()))")).trim();

function assertPicture(result) {
  assert.equal(result.content[1].type, "image");
  assert.equal(result.structuredContent, undefined);
  assert(JSON.stringify(result).length < 1e6);
}

// A script that adds a cube and then runs until its gate is opened.
function gated(name) {
  const gate = path.join(folder, name);
  const code = `import os\nkit.add('cube', '${name}')\nwhile not os.path.exists(${JSON.stringify(gate)}): pass`;
  return { args: { code, timeout: 600 }, open: () => fs.writeFileSync(gate, "") };
}

async function guidance(client) {
  assert.match(client.getInstructions(), /Metres, Z up/);
  const tools = Object.fromEntries((await client.listTools()).tools.map((tool) => [tool.name, tool]));
  assert.match(tools.execute_blender_code.description, /lathe\(/);
  const having = (hint) =>
    Object.keys(tools).filter((name) => tools[name].annotations[hint] !== false).sort().join(" ");
  assert.equal(having("openWorldHint"), "execute_blender_code import_asset revise search_assets");
  assert.equal(
    having("readOnlyHint"),
    "analyze_scene get_object_info get_rna_info get_scene_info get_viewport_screenshot search_assets",
  );
}

async function recipesAndExport(client) {
  const height = async () => Number(text(await python(client, "print(D.objects['Post'].dimensions.z)")));
  const code = "HEIGHT = 1\nkit.add('cube', 'Post', (3, 0, 0), (1, 1, HEIGHT))";
  await call(client, "execute_blender_code", { name: "post", code });
  await call(client, "revise", { name: "post", values: { HEIGHT: 2 } });
  const variants = [{ values: { HEIGHT: 3 } }, { values: { HEIGHT: 4 } }];
  assertPicture(await call(client, "revise", { name: "post", variants, picture: { max_size: 128 } }));
  assert.equal(await height(), 2);
  await call(client, "export_asset", { path: path.join(folder, "post.glb"), objects: ["Post"] });

  await python(client, "D.objects.remove(D.objects['Light'])");
  await python(client, "D.objects.remove(D.objects['Post'])");
  await call(client, "undo", { revert: 2 });
  assert.equal(await names(client), "Camera Cube Light");
}

async function slowWork(client) {
  const slow = gated("Slow");
  const first = await send(client, "execute_blender_code", slow.args);
  assert(isRunning(first) && !first.isError, text(first));
  slow.open();
  const collected = await call(client, "execute_blender_code", { timeout: 600, code: slow.args.code });
  assert.equal(collected.structuredContent.receipt.added[0].name, "Slow");

  assert(isRunning(await send(client, "execute_blender_code", gated("Stopped").args)));
  assert.match(text(await call(client, "stop")), /stopped/);
  assert.equal(await names(client), "Camera Cube Light Slow");

  await python(client, "C.scene.render.engine = 'CYCLES'; C.scene.cycles.samples = 1");
  assertPicture(await call(client, "render", { size: 64 }));
}

async function timeoutAndCancel(client) {
  const late = gated("Late");
  await assert.rejects(send(client, "execute_blender_code", late.args, { timeout: 500 }), /timed out/);
  late.open();
  assert.equal(await names(client), "Camera Cube Late Light Slow");
  await call(client, "execute_blender_code", late.args);

  const user = new AbortController();
  setTimeout(() => user.abort(), 500);
  await assert.rejects(send(client, "execute_blender_code", gated("Cancelled").args, { signal: user.signal }));
  assert.equal(await names(client), "Camera Cube Late Light Slow");
}

async function main() {
  const [patient, hasty] = [await connect(), await connect("--wait=200ms")];
  await guidance(patient);
  await recipesAndExport(patient);
  await slowWork(hasty);
  await timeoutAndCancel(patient);
  assert(isRunning(await send(hasty, "execute_blender_code", gated("Abandoned").args)));
  await hasty.close();
  assert.equal(await names(patient), "Camera Cube Late Light Slow");
  await patient.close();
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
