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
    errcheck:
      # These record a fault, and return it only so that the caller may add advice.
      exclude-functions:
        - (*github.com/cowl-lang/cowl/lang/diag.Diagnostic).Suggest
        - (*github.com/cowl-lang/cowl/lang/diag.Diagnostic).WithFix
        - (*github.com/cowl-lang/cowl/lang/diag.Diagnostic).WithEdit
        - (*github.com/cowl-lang/cowl/lang/diag.Diagnostic).WithNote
        - (*github.com/cowl-lang/cowl/runtime/internal/bind.binder).errorf
        - (*github.com/cowl-lang/cowl/runtime/internal/bind.binder).misplaced
        - (*github.com/cowl-lang/cowl/runtime/internal/bind.binder).missing
    misspell:
      ignore-rules: [cancelled, favour, flavour, colour]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
