// Prints a GLTFReport. The arguments are the validator's folder and the file.
const fs = require("fs");
const path = require("path");
const [validator, file] = process.argv.slice(1);

const read = (name) => new Uint8Array(fs.readFileSync(name));
const externalResourceFunction = async (uri) => read(path.resolve(path.dirname(file), decodeURIComponent(uri)));

require(validator)
  .validateBytes(read(file), { externalResourceFunction, maxIssues: 0 })
  .then(({ issues, info = {} }) => {
    const messages = (severity) =>
      issues.messages.filter((m) => m.severity === severity).map((m) => `${m.code} ${m.pointer ?? ""}: ${m.message}`);
    const report = {
      errors: messages(0).slice(0, 20),
      warnings: messages(1).slice(0, 20),
      triangles: info.totalTriangleCount,
      materials: info.materialCount,
      images: (info.resources ?? []).filter((resource) => resource.pointer.startsWith("/images/")).length,
      animations: info.animationCount,
      hasSkins: info.hasSkins,
      hasMorphTargets: info.hasMorphTargets,
    };
    console.log(JSON.stringify(report));
  });
