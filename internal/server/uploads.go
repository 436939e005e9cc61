package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/inquest-dev/inquest/internal/auth"
	"github.com/inquest-dev/inquest/internal/investigate"
	"github.com/inquest-dev/inquest/internal/limit"
	"github.com/inquest-dev/inquest/internal/report"
)

const (
	maxParts, maxField = 2000, 64 * limit.KB
	// uploadTimeout is a gigabyte at ten megabits a second.
	uploadTimeout = 15 * time.Minute
)

// Upload is a request whose form is read as it arrives.
type Upload struct {
	request *http.Request
	writer  http.ResponseWriter
}

// Resolve is called by huma with the request.
func (u *Upload) Resolve(ctx huma.Context) []error {
	u.request, u.writer = humago.Unwrap(ctx)
	return nil
}

type continueIn struct {
	Named
	Upload
}

// Raw telemetry may hold secrets, so it is never queued: it is diagnosed in the request, and only what was masked is kept.
func (a api) addUploads() {
	handleForm(a, a.operation("POST uploads", auth.Operator, "diagnose-files", "Diagnose telemetry files"),
		func(ctx context.Context, in *Upload) (Amended, error) {
			return a.withUpload(ctx, in, func(ctx context.Context, input investigate.Input) (*report.Investigation, error) {
				if len(input.Paths) == 0 {
					return nil, invalid(errors.New("send the telemetry as multipart/form-data, in parts named files"))
				}
				return a.desk.Investigate(ctx, input)
			})
		})
	handleForm(a, a.operation("POST investigations/{id}/continue", auth.Operator, "continue-investigation", "Go on with more files or, with none, the live sources"),
		func(ctx context.Context, in *continueIn) (Amended, error) {
			return a.withUpload(ctx, &in.Upload, func(ctx context.Context, input investigate.Input) (*report.Investigation, error) {
				return a.desk.Continue(ctx, in.ID, input)
			})
		})
}

// handleForm describes the form only after registering, or huma would read all of it into memory.
func handleForm[In any](a api, op huma.Operation, work func(context.Context, *In) (Amended, error)) {
	handle(a, op, work)
	text, described := &huma.Schema{Type: "string"}, a.huma.OpenAPI().Paths[op.Path]
	described.Post = new(*described.Post)
	described.Post.RequestBody = &huma.RequestBody{Content: map[string]*huma.MediaType{"multipart/form-data": {Schema: &huma.Schema{
		Type: "object", Properties: map[string]*huma.Schema{
			"files": {Type: "array", Items: &huma.Schema{Type: "string", Format: "binary"}}, "title": text, "at": text, "zone": text, "guide": text,
		},
	}}}}
}

func (a api) withUpload(ctx context.Context, upload *Upload, work func(context.Context, investigate.Input) (*report.Investigation, error)) (Amended, error) {
	select {
	case a.uploads <- struct{}{}:
		defer func() { <-a.uploads }()
	case <-ctx.Done():
		return Amended{}, ctx.Err()
	}
	dir, err := os.MkdirTemp("", "inquest-upload")
	if err != nil {
		return Amended{}, err
	}
	defer os.RemoveAll(dir)
	fields, names, err := upload.save(dir, a.settings.MaxUploadMB<<20)
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		return Amended{}, huma.NewError(http.StatusRequestEntityTooLarge, fmt.Sprintf("the files are larger than %d MB (service.max_upload_mb)", a.settings.MaxUploadMB))
	} else if err != nil {
		return Amended{}, err
	}
	input := investigate.Input{Title: fields["title"], At: fields["at"], Zone: fields["zone"], Guide: fields["guide"], By: caller(ctx).Name, Files: names, Passing: true}
	if len(names) > 0 {
		input.Paths, input.Memory = []string{dir}, limit.Bytes(a.settings.MaxUploadMemoryMB)*limit.MB
	}
	ctx, cancel := context.WithTimeout(ctx, a.settings.MaxUploadTime)
	defer cancel()
	inv, err := work(ctx, input)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		advice := "send less, or use `inquest diagnose`"
		if inv != nil { // a slow guide's first verdict, say
			advice = err.Error()
		}
		err = huma.NewError(http.StatusRequestEntityTooLarge,
			detail(fmt.Sprintf("the investigation takes longer than the limit of %s (service.max_upload_time); %s", a.settings.MaxUploadTime, advice)))
	} else if tooMuch, ok := errors.AsType[limit.TooMuchMemory](err); ok {
		err = huma.NewError(http.StatusRequestEntityTooLarge, fmt.Sprintf("the upload cannot be read: %v (service.max_upload_memory_mb)", tooMuch))
	} else if errors.As(err, &investigate.Refusal{}) {
		err = invalid(errors.New(strings.NewReplacer(dir+string(filepath.Separator), "", dir, "the upload").Replace(err.Error())))
	}
	return amended(inv, "", err)
}

// save writes the form's files into dir, and returns its other fields and the files' names.
func (u *Upload) save(dir string, most int64) (fields map[string]string, names []string, _ error) {
	fields = map[string]string{}
	if u.request.ContentLength > most {
		return nil, nil, &http.MaxBytesError{Limit: most}
	}
	control := http.NewResponseController(u.writer)
	_ = control.SetReadDeadline(time.Now().Add(uploadTimeout))
	defer control.SetReadDeadline(time.Time{}) //nolint:errcheck // not every connection has deadlines
	u.request.Body = http.MaxBytesReader(u.writer, u.request.Body, most)
	form, err := u.request.MultipartReader()
	if u.request.ContentLength == 0 {
		return fields, nil, nil
	}
	for n := 0; err == nil; n++ {
		var part *multipart.Part
		switch part, err = form.NextPart(); {
		case err != nil:
		case n == maxParts:
			err = fmt.Errorf("the form has more than %d parts", maxParts)
		case part.FileName() == "":
			var value []byte
			if value, err = limit.ReadAll(part, maxField); err != nil {
				err = fmt.Errorf("the field %.50q: %w", part.FormName(), err)
			}
			fields[part.FormName()] = string(value)
		default:
			names, err = append(names, part.FileName()), savePart(dir, n, part)
		}
	}
	_, large := errors.AsType[*http.MaxBytesError](err)
	if _, ours := errors.AsType[*os.PathError](err); large || ours {
		return nil, nil, err
	} else if err != io.EOF { //nolint:errorlint // a wrapped EOF is a form that was cut short
		return nil, nil, invalid(err)
	}
	return fields, names, nil
}

func savePart(dir string, n int, part *multipart.Part) error {
	name := part.FileName()
	if !filepath.IsLocal(name) || name == "." || len(name) > 200 || strings.ContainsRune(name, 0) {
		return fmt.Errorf("%.50q is not a file's name", name)
	}
	if _, err := os.Lstat(filepath.Join(dir, name)); err == nil { // from two folders
		dir = filepath.Join(dir, fmt.Sprint("part-", n+1))
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	file, err := os.Create(filepath.Join(dir, name))
	if err != nil {
		return err
	}
	_, err = io.Copy(file, part)
	return errors.Join(err, file.Close())
}
