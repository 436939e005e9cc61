package notify_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/inquest-dev/inquest/internal/notify"
)

func TestAWebhookThatCouldNeverBeSentIsRefusedAtOnce(t *testing.T) {
	for want, webhook := range map[string]notify.WebhookSettings{
		"<nil>":          {URL: "https://hooks.example.com/hidden", Secret: "whsec_aGlkZGVu"},
		"https:// URL":   {URL: "hooks.example.com/hidden", Secret: "s"},
		"must be base64": {URL: "https://hooks.example.com", Secret: "whsec_hidden!"},
		"is not set":     {URL: "https://hooks.example.com", Secret: "env:INQUEST_TEST_UNSET"},
	} {
		_, err := notify.Settings{Webhook: webhook}.Destinations()
		if got := fmt.Sprint(err); !strings.Contains(got, want) || strings.Contains(got, "hidden") {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
