package redact_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/inquest-dev/inquest/internal/redact"
)

// In each case, what lies between « and » must be masked and all else kept.
var cases = []string{
	"password=«hunter2» user=bob",
	"DB_PASSWORD=«p;a&s,s1» next",
	"Server=db;Password=«x1y»;Timeout=3",
	`{"apiKey": "«ab\"cd»", "port": 5432}`,
	`"{\"password\":\"«two words»\",\"n\":1}"`,
	"db:\n  password: «correct horse»\n  port: 1",
	"a:\n  private_key: «|\n    abc\n    def»\n  port: 1",
	"- name: DB_PASSWORD\n  value: «abc»",
	"<password>«abc»</password>",
	"login --password «abc» --token=«def» -v",
	"mysql -u root -p«abc» shop", "curl -u bob:«abc» http://x", "redis-cli -a «abc» ping",
	"Authorization: Bearer «abc.def» sent", "Cookie: «a=1; b=2»\nHost: x", `"authorization":"«Basic YTpi»"`,
	"postgres://app:«p@ss/w0rd»@db.example.com:5432/shop", "redis://:«abc»@cache:6379", "app:«abc»@tcp(db:3306)/shop",
	"https://x.example.com/cb?access_token=«abc»&page=2",
	"next=%2Fa%3Faccess_token%3D«abc%2B1»%26page%3D2", "jdbc:oracle:thin:app/«abc»@db:1521:shop",
	"Invalid API key provided: «a8f7d6s5a4f3»", "[('user', 'bob'), ('password', '«abc»')]", "API key: missing",
	"https://hooks.slack.com/services/«T0/B0/abc»",
	"key «AKIA" + "IOSFODNN7EXAMPLE» and «ghp_" + "abcdefghijklmnopqrstuvwxyz0123456789».",
	"jwt «eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl».",
	"«-----BEGIN RSA PRIVATE KEY-----\nMIIB\n-----END RSA PRIVATE KEY-----» after",
	"«-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC» was cut",
	"my password is «hunter22»", "CREATE USER a IDENTIFIED BY '«abc»'",
	"ask «jane.doe+ops@example.co.uk». or «josé.luis@example.com», u=«bob%40example.com»",
	"call «+44 20 7946 0958» or «(415) 555-0132» or «415-555-0132».",
	"card «4111 1111 1111 1111», «378282246310005», ssn «078-05-1120», «GB82 WEST 1234 5698 7654 32»",

	"db@host.example.com_Database::SQL", "getty@tty1.service icon@2x.png react@18.2.0 git@github.com:a/b root@10.0.0.1",
	"ORA-00942 0x80070005 E11000 at 10.12.0.7:5432 v1.2.3-rc.1 2027-01-04T08:00:00.123+0100",
	"1675079872643593 1675079872 4111111111111112 d466bc85-6ada-4ec7-b419-c5a61f59bd1a 0.4111111111111111",
	"Unexpected token: punc, max_tokens=5, using password: YES, password authentication failed",
	"password=$DB_PASSWORD token={{ .Token }} secret=<name> PWD=/srv if (password == null)",
	"http://host:8080/users/@me npm_config_cache_dir sk-payment-7d9f8b6c5-x2v4k pass: 12",
}

func TestText(t *testing.T) {
	for _, marked := range cases {
		var input, want string
		for i, piece := range strings.FieldsFunc(" "+marked, func(r rune) bool { return r == '«' || r == '»' }) {
			if input += piece; i%2 == 1 {
				piece = "[masked]"
			}
			want += piece
		}
		got := strings.NewReplacer("-email]", "]", "-phone]", "]", "-number]", "]").Replace(redact.Text(input))
		if got != want || redact.Masked(got) != (input != want) {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestField(t *testing.T) {
	for _, c := range [][3]string{
		{"X-Api-Key", "two words", "[masked]"}, {"owner", "a@example.com", "[masked-email]"},
		{"instance", "db:5432", "db:5432"}, {"password", "", ""},
	} {
		if got := redact.Field(c[0], c[1]); got != c[2] {
			t.Errorf("Field(%q, %q) = %q", c[0], c[1], got)
		}
	}
}

func TestErrorKeepsItsChain(t *testing.T) {
	err := redact.Error(fmt.Errorf("token=abc: %w", io.EOF))
	if strings.Contains(err.Error(), "abc") || !errors.Is(err, io.EOF) {
		t.Error(err)
	}
}

func FuzzTextIsIdempotent(f *testing.F) {
	for _, marked := range cases {
		f.Add(strings.NewReplacer("«", "", "»", "").Replace(marked))
	}
	f.Fuzz(func(t *testing.T, s string) {
		if once := redact.Text(s); redact.Text(once) != once {
			t.Errorf("%q, then %q", once, redact.Text(once))
		}
	})
}

func BenchmarkText(b *testing.B) {
	text := strings.Repeat("2027-01-04 08:00:01 ERROR c.s.Cart#12 could not reach the database at db-1:5432, retry=3 of 5\n", 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		redact.Text(text)
	}
}
