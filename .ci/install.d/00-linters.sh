# The linters, the official Python MCP client, and a browser for the tests of the HTML report.
tools="${XDG_CACHE_HOME:-$HOME/.cache}/inquest-ci"
mkdir -p "$tools"
[ -x "$tools/lint/bin/golangci-lint" ] || micromamba create -y -q -p "$tools/lint" -c conda-forge golangci-lint
[ -x "$tools/python/bin/mcp" ] || { python3 -m venv "$tools/python" && "$tools/python/bin/pip" install -q ruff mypy mcp; }
PATH="$tools/lint/bin:$tools/python/bin:$PATH"
command -v chromium >/dev/null || { apt-get update -q && DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends chromium; }
