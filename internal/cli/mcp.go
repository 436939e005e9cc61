package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/inquest-dev/inquest/internal/mcp"
)

func mcpCommand(a *app) *cobra.Command {
	var flags sourceFlags
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve cases, guides and investigations to a coding agent over MCP, on standard input and output",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			desk, err := a.openDesk(cmd.Context(), flags)
			if err != nil {
				return err
			}
			if err = (mcp.Tools{Desk: desk}).ServeStdio(cmd.Context()); errors.Is(err, mcp.ErrBadMessage) {
				return badInput(err)
			}
			return err
		},
	}
	flags.bind(cmd)
	return cmd
}
