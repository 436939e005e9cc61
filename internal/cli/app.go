package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/inquest-dev/inquest/internal/config"
	"github.com/inquest-dev/inquest/internal/store"
)

// app is what every command shares: settings, streams and the store.
type app struct {
	configPath string
	json       bool

	started        bool // arguments and settings were accepted
	config         config.Config
	stdout, stderr io.Writer
	store          *store.Store // nil until openStore
}

func (a *app) start(cmd *cobra.Command) (err error) {
	a.stdout, a.stderr = cmd.OutOrStdout(), cmd.ErrOrStderr()
	if err := cmd.ValidateRequiredFlags(); err != nil {
		return err
	}
	if err := cmd.ValidateFlagGroups(); err != nil {
		return err
	}
	a.config, err = config.Load(a.configPath)
	a.started = err == nil
	return err
}

// openStore opens the store on first use, so commands that need none never touch it.
func (a *app) openStore(ctx context.Context) (_ *store.Store, err error) {
	if a.store == nil {
		a.store, err = store.Open(ctx, a.config.Store)
	}
	return a.store, err
}

func (a *app) close() {
	if a.store != nil {
		if err := a.store.Close(); err != nil {
			a.warn("closing the store: %v", err)
		}
	}
}

func (a *app) printJSON(v any) error {
	enc := json.NewEncoder(a.stdout)
	enc.SetIndent("", "  ")
	enc.SetEscapeHTML(false)
	return enc.Encode(v)
}

func (a *app) warn(format string, args ...any) {
	fmt.Fprintf(a.stderr, "warning: "+format+"\n", args...)
}
