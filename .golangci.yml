version: "2"
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocritic, misspell, nilerr, revive, rowserrcheck, unconvert]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    # Imports point down the layers in docs/architecture.md, never back.
    depguard:
      rules:
        mcp:
          files: ["**/internal/mcp/**", "!$test"]
          deny:
            - pkg: github.com/inquest-dev/inquest/internal/cli
        config:
          files: ["**/internal/config/**", "!$test"]
          deny:
            - pkg: github.com/inquest-dev/inquest/internal/cli
            - pkg: github.com/inquest-dev/inquest/internal/mcp
        eval:
          files: ["**/internal/eval/**", "!$test"]
          deny:
            - pkg: github.com/inquest-dev/inquest/internal/cli
            - pkg: github.com/inquest-dev/inquest/internal/mcp
            - pkg: github.com/inquest-dev/inquest/internal/config
        investigate:
          files: ["**/internal/investigate/**", "!$test"]
          deny:
            - pkg: github.com/inquest-dev/inquest/internal/cli
            - pkg: github.com/inquest-dev/inquest/internal/mcp
            - pkg: github.com/inquest-dev/inquest/internal/config
            - pkg: github.com/inquest-dev/inquest/internal/eval
        report:
          files: ["**/internal/report/**", "!$test"]
          deny:
            - pkg: github.com/inquest-dev/inquest/internal/cli
            - pkg: github.com/inquest-dev/inquest/internal/mcp
            - pkg: github.com/inquest-dev/inquest/internal/config
            - pkg: github.com/inquest-dev/inquest/internal/eval
            - pkg: github.com/inquest-dev/inquest/internal/investigate
        store:
          files: ["**/internal/store/**", "!$test"]
          deny:
            - pkg: github.com/inquest-dev/inquest/internal/cli
            - pkg: github.com/inquest-dev/inquest/internal/mcp
            - pkg: github.com/inquest-dev/inquest/internal/config
            - pkg: github.com/inquest-dev/inquest/internal/eval
            - pkg: github.com/inquest-dev/inquest/internal/investigate
            - pkg: github.com/inquest-dev/inquest/internal/report
        diagnose:
          files: ["**/internal/diagnose/**", "!$test"]
          deny:
            - pkg: github.com/inquest-dev/inquest/internal/cli
            - pkg: github.com/inquest-dev/inquest/internal/mcp
            - pkg: github.com/inquest-dev/inquest/internal/config
            - pkg: github.com/inquest-dev/inquest/internal/eval
            - pkg: github.com/inquest-dev/inquest/internal/investigate
            - pkg: github.com/inquest-dev/inquest/internal/report
            - pkg: github.com/inquest-dev/inquest/internal/store
        guide:
          files: ["**/internal/guide/**", "!$test"]
          deny:
            - pkg: github.com/inquest-dev/inquest/internal/cli
            - pkg: github.com/inquest-dev/inquest/internal/mcp
            - pkg: github.com/inquest-dev/inquest/internal/config
            - pkg: github.com/inquest-dev/inquest/internal/eval
            - pkg: github.com/inquest-dev/inquest/internal/investigate
            - pkg: github.com/inquest-dev/inquest/internal/report
            - pkg: github.com/inquest-dev/inquest/internal/store
            - pkg: github.com/inquest-dev/inquest/internal/diagnose
        cases:
          files: ["**/internal/cases/**", "!$test"]
          deny:
            - pkg: github.com/inquest-dev/inquest/internal/cli
            - pkg: github.com/inquest-dev/inquest/internal/mcp
            - pkg: github.com/inquest-dev/inquest/internal/config
            - pkg: github.com/inquest-dev/inquest/internal/eval
            - pkg: github.com/inquest-dev/inquest/internal/investigate
            - pkg: github.com/inquest-dev/inquest/internal/report
            - pkg: github.com/inquest-dev/inquest/internal/store
            - pkg: github.com/inquest-dev/inquest/internal/diagnose
            - pkg: github.com/inquest-dev/inquest/internal/guide
        observe:
          files: ["**/internal/observe/**", "!$test"]
          deny:
            - pkg: github.com/inquest-dev/inquest/internal/cli
            - pkg: github.com/inquest-dev/inquest/internal/mcp
            - pkg: github.com/inquest-dev/inquest/internal/config
            - pkg: github.com/inquest-dev/inquest/internal/eval
            - pkg: github.com/inquest-dev/inquest/internal/investigate
            - pkg: github.com/inquest-dev/inquest/internal/report
            - pkg: github.com/inquest-dev/inquest/internal/store
            - pkg: github.com/inquest-dev/inquest/internal/diagnose
            - pkg: github.com/inquest-dev/inquest/internal/guide
            - pkg: github.com/inquest-dev/inquest/internal/cases
        model:
          files: ["**/internal/model/**", "!$test"]
          deny:
            - pkg: github.com/inquest-dev/inquest/internal/cli
            - pkg: github.com/inquest-dev/inquest/internal/mcp
            - pkg: github.com/inquest-dev/inquest/internal/config
            - pkg: github.com/inquest-dev/inquest/internal/eval
            - pkg: github.com/inquest-dev/inquest/internal/investigate
            - pkg: github.com/inquest-dev/inquest/internal/report
            - pkg: github.com/inquest-dev/inquest/internal/store
            - pkg: github.com/inquest-dev/inquest/internal/diagnose
            - pkg: github.com/inquest-dev/inquest/internal/guide
            - pkg: github.com/inquest-dev/inquest/internal/cases
            - pkg: github.com/inquest-dev/inquest/internal/observe
        embed:
          files: ["**/internal/embed/**", "!$test"]
          deny:
            - pkg: github.com/inquest-dev/inquest/internal/cli
            - pkg: github.com/inquest-dev/inquest/internal/mcp
            - pkg: github.com/inquest-dev/inquest/internal/config
            - pkg: github.com/inquest-dev/inquest/internal/eval
            - pkg: github.com/inquest-dev/inquest/internal/investigate
            - pkg: github.com/inquest-dev/inquest/internal/report
            - pkg: github.com/inquest-dev/inquest/internal/store
            - pkg: github.com/inquest-dev/inquest/internal/diagnose
            - pkg: github.com/inquest-dev/inquest/internal/guide
            - pkg: github.com/inquest-dev/inquest/internal/cases
            - pkg: github.com/inquest-dev/inquest/internal/observe
            - pkg: github.com/inquest-dev/inquest/internal/model
        source:
          files: ["**/internal/source/**", "!$test"]
          deny:
            - pkg: github.com/inquest-dev/inquest/internal/cli
            - pkg: github.com/inquest-dev/inquest/internal/mcp
            - pkg: github.com/inquest-dev/inquest/internal/config
            - pkg: github.com/inquest-dev/inquest/internal/eval
            - pkg: github.com/inquest-dev/inquest/internal/investigate
            - pkg: github.com/inquest-dev/inquest/internal/report
            - pkg: github.com/inquest-dev/inquest/internal/store
            - pkg: github.com/inquest-dev/inquest/internal/diagnose
            - pkg: github.com/inquest-dev/inquest/internal/guide
            - pkg: github.com/inquest-dev/inquest/internal/cases
            - pkg: github.com/inquest-dev/inquest/internal/observe
            - pkg: github.com/inquest-dev/inquest/internal/model
            - pkg: github.com/inquest-dev/inquest/internal/embed
        justify:
          files: ["**/internal/justify/**", "!$test"]
          deny:
            - pkg: github.com/inquest-dev/inquest/internal/cli
            - pkg: github.com/inquest-dev/inquest/internal/mcp
            - pkg: github.com/inquest-dev/inquest/internal/config
            - pkg: github.com/inquest-dev/inquest/internal/eval
            - pkg: github.com/inquest-dev/inquest/internal/investigate
            - pkg: github.com/inquest-dev/inquest/internal/report
            - pkg: github.com/inquest-dev/inquest/internal/store
            - pkg: github.com/inquest-dev/inquest/internal/diagnose
            - pkg: github.com/inquest-dev/inquest/internal/guide
            - pkg: github.com/inquest-dev/inquest/internal/cases
            - pkg: github.com/inquest-dev/inquest/internal/observe
            - pkg: github.com/inquest-dev/inquest/internal/model
            - pkg: github.com/inquest-dev/inquest/internal/embed
            - pkg: github.com/inquest-dev/inquest/internal/source
        incident:
          files: ["**/internal/incident/**", "!$test"]
          deny:
            - pkg: github.com/inquest-dev/inquest/internal/cli
            - pkg: github.com/inquest-dev/inquest/internal/mcp
            - pkg: github.com/inquest-dev/inquest/internal/config
            - pkg: github.com/inquest-dev/inquest/internal/eval
            - pkg: github.com/inquest-dev/inquest/internal/investigate
            - pkg: github.com/inquest-dev/inquest/internal/report
            - pkg: github.com/inquest-dev/inquest/internal/store
            - pkg: github.com/inquest-dev/inquest/internal/diagnose
            - pkg: github.com/inquest-dev/inquest/internal/guide
            - pkg: github.com/inquest-dev/inquest/internal/cases
            - pkg: github.com/inquest-dev/inquest/internal/observe
            - pkg: github.com/inquest-dev/inquest/internal/model
            - pkg: github.com/inquest-dev/inquest/internal/embed
            - pkg: github.com/inquest-dev/inquest/internal/source
            - pkg: github.com/inquest-dev/inquest/internal/justify
        telemetry:
          files: ["**/internal/telemetry/**", "!$test"]
          deny:
            - pkg: github.com/inquest-dev/inquest/internal/cli
            - pkg: github.com/inquest-dev/inquest/internal/mcp
            - pkg: github.com/inquest-dev/inquest/internal/config
            - pkg: github.com/inquest-dev/inquest/internal/eval
            - pkg: github.com/inquest-dev/inquest/internal/investigate
            - pkg: github.com/inquest-dev/inquest/internal/report
            - pkg: github.com/inquest-dev/inquest/internal/store
            - pkg: github.com/inquest-dev/inquest/internal/diagnose
            - pkg: github.com/inquest-dev/inquest/internal/guide
            - pkg: github.com/inquest-dev/inquest/internal/cases
            - pkg: github.com/inquest-dev/inquest/internal/observe
            - pkg: github.com/inquest-dev/inquest/internal/model
            - pkg: github.com/inquest-dev/inquest/internal/embed
            - pkg: github.com/inquest-dev/inquest/internal/source
            - pkg: github.com/inquest-dev/inquest/internal/justify
            - pkg: github.com/inquest-dev/inquest/internal/incident
        table:
          files: ["**/internal/table/**", "!$test"]
          deny:
            - pkg: github.com/inquest-dev/inquest/internal/cli
            - pkg: github.com/inquest-dev/inquest/internal/mcp
            - pkg: github.com/inquest-dev/inquest/internal/config
            - pkg: github.com/inquest-dev/inquest/internal/eval
            - pkg: github.com/inquest-dev/inquest/internal/investigate
            - pkg: github.com/inquest-dev/inquest/internal/report
            - pkg: github.com/inquest-dev/inquest/internal/store
            - pkg: github.com/inquest-dev/inquest/internal/diagnose
            - pkg: github.com/inquest-dev/inquest/internal/guide
            - pkg: github.com/inquest-dev/inquest/internal/cases
            - pkg: github.com/inquest-dev/inquest/internal/observe
            - pkg: github.com/inquest-dev/inquest/internal/model
            - pkg: github.com/inquest-dev/inquest/internal/embed
            - pkg: github.com/inquest-dev/inquest/internal/source
            - pkg: github.com/inquest-dev/inquest/internal/justify
            - pkg: github.com/inquest-dev/inquest/internal/incident
            - pkg: github.com/inquest-dev/inquest/internal/telemetry
        redact:
          files: ["**/internal/redact/**", "!$test"]
          deny:
            - pkg: github.com/inquest-dev/inquest/internal/cli
            - pkg: github.com/inquest-dev/inquest/internal/mcp
            - pkg: github.com/inquest-dev/inquest/internal/config
            - pkg: github.com/inquest-dev/inquest/internal/eval
            - pkg: github.com/inquest-dev/inquest/internal/investigate
            - pkg: github.com/inquest-dev/inquest/internal/report
            - pkg: github.com/inquest-dev/inquest/internal/store
            - pkg: github.com/inquest-dev/inquest/internal/diagnose
            - pkg: github.com/inquest-dev/inquest/internal/guide
            - pkg: github.com/inquest-dev/inquest/internal/cases
            - pkg: github.com/inquest-dev/inquest/internal/observe
            - pkg: github.com/inquest-dev/inquest/internal/model
            - pkg: github.com/inquest-dev/inquest/internal/embed
            - pkg: github.com/inquest-dev/inquest/internal/source
            - pkg: github.com/inquest-dev/inquest/internal/justify
            - pkg: github.com/inquest-dev/inquest/internal/incident
            - pkg: github.com/inquest-dev/inquest/internal/telemetry
            - pkg: github.com/inquest-dev/inquest/internal/table
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
