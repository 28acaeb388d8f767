version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, misspell, nilerr, unconvert, unparam, usestdlibvars]
  settings:
    staticcheck:
      checks: [all, -ST1005] # errors may start with "Blender"
      dot-import-whitelist: [burin/blenderlink/blendertest]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, golines]
  settings:
    golines:
      max-len: 120
      tab-len: 4
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
