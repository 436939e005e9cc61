package config

import (
	"errors"
	"time"

	"github.com/inquest-dev/inquest/internal/jobs"
	"github.com/inquest-dev/inquest/internal/source"
)

// Service is the "service" section.
type Service struct {
	jobs.Settings `yaml:",inline"`
	Listen        string `yaml:"listen"`
	// CertFile and KeyFile turn TLS on.
	CertFile string `yaml:"cert_file"`
	KeyFile  string `yaml:"key_file"`
	// MaxBodyMB bounds a webhook or a call over MCP, and MaxUploadMB a request that carries telemetry files.
	MaxBodyMB   int64 `yaml:"max_body_mb"`
	MaxUploadMB int64 `yaml:"max_upload_mb"`
	// MaxUploadMemoryMB bounds the process that reads an upload.
	MaxUploadMemoryMB int64 `yaml:"max_upload_memory_mb"`
	// MaxUploadTime bounds the reading and diagnosing of an upload, once it has arrived.
	MaxUploadTime time.Duration `yaml:"max_upload_time"`
	// PagerDutySecret signs PagerDuty's webhooks, which are refused without one.
	PagerDutySecret source.Secret `yaml:"pagerduty_secret"`
}

// defaultService takes a notification of several thousand alerts, and leaves time to diagnose the upload that is slowest to read.
func defaultService() Service {
	return Service{
		Settings: jobs.DefaultSettings(), Listen: "127.0.0.1:7311",
		MaxBodyMB: 8, MaxUploadMB: 1024, MaxUploadMemoryMB: 3072, MaxUploadTime: 15 * time.Minute,
	}
}

// Validate reports every setting that is out of range.
func (s Service) Validate() error {
	err := s.Settings.Validate()
	if (s.CertFile == "") != (s.KeyFile == "") {
		err = errors.Join(err, errors.New("service: give both cert_file and key_file"))
	}
	if min(s.MaxBodyMB, s.MaxUploadMB, s.MaxUploadMemoryMB) < 1 || max(s.MaxBodyMB, s.MaxUploadMB, s.MaxUploadMemoryMB) > 1<<20 {
		err = errors.Join(err, errors.New("service: max_body_mb, max_upload_mb and max_upload_memory_mb must be from 1 to 1048576"))
	}
	if s.MaxUploadTime <= 0 {
		err = errors.Join(err, errors.New("service.max_upload_time must be positive"))
	}
	return err
}
