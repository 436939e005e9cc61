package cli

import (
	"github.com/spf13/cobra"

	"github.com/inquest-dev/inquest/internal/cases/recall"
	"github.com/inquest-dev/inquest/internal/mcp"
)

func mcpCommand(a *app) *cobra.Command {
	var flags sourceFlags
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve cases, guides and investigations to a coding agent over MCP, on standard input and output",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			sources, err := a.openSources(flags)
			if err != nil {
				return err
			}
			defer sources.Close()
			rules, err := a.commandRules()
			if err != nil {
				return err
			}
			return a.withCases(cmd.Context(), func(library *recall.Library) error {
				return mcp.Tools{Config: a.config, Store: a.store, Cases: library, Sources: sources, Rules: rules}.ServeStdio(cmd.Context())
			})
		},
	}
	flags.register(cmd)
	return cmd
}
