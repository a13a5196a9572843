version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
  settings:
    misspell:
      ignore-rules: [cancelled, favour, flavour, colour]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
