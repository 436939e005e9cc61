package server

import (
	"context"
	"errors"
	"net/http"
	"path"
	"reflect"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/inquest-dev/inquest/internal/auth"
	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/cases/recall"
	"github.com/inquest-dev/inquest/internal/clip"
	"github.com/inquest-dev/inquest/internal/guide/run"
	"github.com/inquest-dev/inquest/internal/investigate"
	"github.com/inquest-dev/inquest/internal/jobs"
	"github.com/inquest-dev/inquest/internal/limit"
	"github.com/inquest-dev/inquest/internal/redact"
	"github.com/inquest-dev/inquest/internal/store"
)

const (
	apiPrefix = "/api/v1/"
	// anyone is the role of an endpoint that checks a signature instead.
	anyone      auth.Role = ""
	bodyTimeout           = 30 * time.Second
	// maxDetail bounds an error or a change, which may quote text of any length.
	maxDetail = 2000
	// maxCheckedBody bounds a body that is checked against its schema, which can find a fault in every other byte.
	maxCheckedBody = 1 << 20
	maxFaults      = 20
)

// api is a server's operations, from which the OpenAPI document is made.
type api struct {
	*Server
	huma huma.API
}

func (s *Server) addAPI(mux *http.ServeMux) {
	c := huma.DefaultConfig("Inquest", "1")
	c.DocsPath, c.SchemasPath, c.CreateHooks = "", "", nil // its docs page needs a CDN, and its hook adds fields to replies
	c.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", schemaName)
	c.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	c.Transformers = append(c.Transformers, briefly)
	a := api{s, humago.New(mux, c)}
	a.addAlerts()
	a.addInvestigations()
	a.addUploads()
	a.addContest()
	a.addGuides()
	a.addCases()
	a.addRecords()
	a.addEvents()
	mux.HandleFunc("/api/", func(w http.ResponseWriter, r *http.Request) {
		if permit(w, r, auth.Viewer) {
			writeProblem(w, huma.Error404NotFound("there is no such operation; /openapi.json lists them"))
		}
	})
}

// briefly keeps a refusal from repeating the request, which may be large or hold secrets.
func briefly(_ huma.Context, _ string, answer any) (any, error) {
	if problem, ok := answer.(*huma.ErrorModel); ok {
		problem.Errors = problem.Errors[:min(len(problem.Errors), maxFaults)]
		for _, fault := range problem.Errors {
			fault.Message, fault.Location, fault.Value = detail(fault.Message), detail(fault.Location), nil
		}
	}
	return answer, nil
}

// schemaName keeps apart the types that different packages give one name.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.PkgPath() == "" {
		return huma.DefaultSchemaNamer(t, hint)
	}
	return path.Base(t.PkgPath()) + "." + huma.DefaultSchemaNamer(t, hint)
}

// operation describes a route, written as "POST changes", that needs a role.
func (a api) operation(route string, need auth.Role, id, summary string) huma.Operation {
	method, rest, _ := strings.Cut(route, " ")
	op := huma.Operation{
		OperationID: id, Method: method, Path: apiPrefix + rest, Summary: summary,
		MaxBodyBytes: maxCheckedBody, BodyReadTimeout: bodyTimeout,
	}
	if need != anyone {
		op.Description, op.Security = "Needs the role "+string(need)+".", []map[string][]string{{"token": {}}}
		op.Middlewares = huma.Middlewares{func(ctx huma.Context, next func(huma.Context)) {
			if r, w := humago.Unwrap(ctx); permit(w, r, need) {
				next(ctx)
			}
		}}
	}
	return op
}

// accepted marks an operation whose work goes on after it has answered.
func accepted(op huma.Operation) huma.Operation {
	op.DefaultStatus = http.StatusAccepted
	return op
}

// reply and body hold JSON.
type (
	reply[T any] struct{ Body T }
	body[T any]  struct{ Body T }
)

// handle registers an operation that answers in JSON.
func handle[In, Out any](a api, op huma.Operation, work func(context.Context, *In) (Out, error)) {
	huma.Register(a.huma, op, func(ctx context.Context, in *In) (*reply[Out], error) {
		var out Out
		if err := limit.Contain(func() (err error) { out, err = work(ctx, in); return err }); err != nil {
			return nil, a.problem(err)
		}
		return &reply[Out]{out}, nil
	})
}

// invalid blames the request.
func invalid(err error) huma.StatusError {
	return huma.Error422UnprocessableEntity(detail(err.Error()))
}

func detail(text string) string { return clip.Runes(redact.Text(text), maxDetail) }

// problem turns an error into an answer. What is not the caller's fault is a 503, which Alertmanager retries.
func (s *Server) problem(err error) huma.StatusError {
	if known, ok := errors.AsType[huma.StatusError](err); ok {
		return known
	} else if bug, ok := errors.AsType[*limit.Panic](err); ok {
		s.log.Error("a request met a bug", "error", redact.Text(bug.Error()))
		return huma.Error500InternalServerError(detail(bug.Brief()))
	}
	switch {
	case errors.Is(err, store.ErrNoInvestigation), errors.Is(err, run.ErrNoRun), errors.Is(err, recall.ErrNotFound):
		return huma.Error404NotFound(detail(err.Error()))
	case errors.Is(err, run.ErrNotOpen):
		return huma.Error409Conflict(detail(err.Error()))
	case errors.As(err, &investigate.Refusal{}), errors.Is(err, cases.ErrNoText):
		return invalid(err)
	case !errors.Is(err, jobs.ErrFull) && !errors.Is(err, context.Canceled):
		s.log.Error("a request failed", "error", detail(err.Error()))
	}
	return huma.Error503ServiceUnavailable(detail(err.Error()))
}
