package decode_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/xuri/excelize/v2"

	"github.com/inquest-dev/inquest/internal/source/decode"
	"github.com/inquest-dev/inquest/internal/telemetry"
)

var update = flag.Bool("update", false, "rewrite the expected results")

var epoch = time.Date(2027, 1, 4, 8, 0, 0, 0, time.UTC)

func read(t testing.TB, name string, r io.Reader, size int) (*telemetry.Dataset, error) {
	var b telemetry.Builder
	err := decode.Stream(t.Context(), &b, decode.Input{Name: name, Near: epoch, Size: int64(size)}, r)
	return b.Dataset(), err
}

// describe prints what was read, with times as seconds after epoch.
func describe(t testing.TB, name string, content []byte) string {
	data, err := read(t, name, bytes.NewReader(content), len(content))
	if err != nil {
		return "error: " + err.Error() + "\n"
	}
	at := func(micros int64) float64 { return float64(micros-epoch.UnixMicro()) / 1e6 }
	var out strings.Builder
	for _, s := range data.Series {
		fmt.Fprint(&out, strings.TrimSpace(s.ID()+[]string{"", " gauge", " counter"}[s.Type]+" "+s.Unit))
		for i, value := range s.Values {
			fmt.Fprintf(&out, " %g:%g", at(s.Times[i]), value)
		}
		out.WriteString("\n")
	}
	for e := range data.Logs.Events.All() {
		template := data.Logs.Templates[e.Template]
		fmt.Fprintf(&out, "log %g %q level %d, %d lines: %s\n",
			at(e.Time), template.Component, template.Level, 1+strings.Count(template.Example, "\n"), template.Text)
	}
	for _, s := range data.Spans {
		fmt.Fprintf(&out, "span %g %s %s %dµs failed=%t\n", at(s.Start), s.Component, s.Operation, s.Duration, s.Failed)
	}
	for _, c := range data.Calls {
		fmt.Fprintf(&out, "call %s → %s\n", c.Caller, c.Callee)
	}
	for _, c := range data.Changes {
		fmt.Fprintf(&out, "change %g %s %s: %s\n", at(c.Time), c.Component, c.Kind, c.Description)
	}
	for _, warning := range data.Warnings {
		fmt.Fprintln(&out, "warning:", warning)
	}
	return out.String()
}

const samplesFile = "testdata/formats.txtar"

// Each sample is followed by what it must give.
func TestFormats(t *testing.T) {
	archive, err := txtar.ParseFile(samplesFile)
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(archive.Files); i += 2 {
		sample, want := archive.Files[i], &archive.Files[i+1]
		got := describe(t, sample.Name, sample.Data)
		if *update {
			want.Data = []byte(got)
		} else if got != string(want.Data) {
			t.Errorf("%s gave\n%swant\n%s", sample.Name, got, want.Data)
		}
		windows := "\ufeff" + strings.ReplaceAll(string(sample.Data), "\n", "\r\n")
		if saved := describe(t, sample.Name, pack(windows)); saved != got {
			t.Errorf("%s with a BOM, CRLF and gzip gave\n%s", sample.Name, saved)
		}
	}
	if *update {
		if err := os.WriteFile(samplesFile, txtar.Format(archive), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func pack(s string) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	fmt.Fprint(w, s)
	w.Close()
	return packed.Bytes()
}

func TestALogCopiedFromATerminalOrAPage(t *testing.T) {
	const first, rest = "2027-01-04 08:00:00,123 +0000 ERROR [main] c.s.Cart - order 17 failed", "\n2027-01-04 08:00:01,000 +0000 INFO saved a, b\n"
	want := describe(t, "x.log", []byte(first+rest))
	for _, copied := range []string{"\x1b[32m" + first + "\x1b[0m", strings.ReplaceAll(first, " ", "\u00a0")} {
		if got := describe(t, "x.log", []byte(copied+rest)); got != want || !strings.HasPrefix(got, "log 0.123") {
			t.Errorf("%q gave\n%swant\n%s", copied, got, want)
		}
	}
}

func TestWorkbook(t *testing.T) {
	book := excelize.NewFile()
	for i, row := range [][]any{{"Export"}, {"Time", "cpu"}, {epoch, 0.123456}, {epoch.Add(time.Minute), 2}} {
		if err := book.SetSheetRow("Sheet1", "A"+strconv.Itoa(i+1), &row); err != nil {
			t.Fatal(err)
		}
	}
	saved, err := book.WriteToBuffer()
	if got := describe(t, "m.xlsx", saved.Bytes()); err != nil || !strings.HasPrefix(got, "cpu 0:0.123456 60:2\n") {
		t.Error(got, err)
	}
}

func TestParquet(t *testing.T) {
	type row struct {
		Time   time.Time         `parquet:"timestamp,timestamp(millisecond)"`
		Metric string            `parquet:"metric"`
		Labels map[string]string `parquet:"labels"`
		Value  int64             `parquet:"value,decimal(2:10)"`
	}
	pod := map[string]string{"pod": "a"}
	var saved bytes.Buffer
	err := parquet.Write(&saved, []row{{epoch, "cpu", pod, 150}, {epoch.Add(time.Second), "cpu", pod, -25}})
	if got := describe(t, "m.parquet", saved.Bytes()); err != nil || got != "cpu{pod=\"a\"} 0:1.5 1:-0.25\n" {
		t.Error(got, err)
	}
	if got := describe(t, "m.parquet", saved.Bytes()[:saved.Len()/2]); !strings.Contains(got, "damaged Parquet") {
		t.Error(got)
	}
}

func TestParquetAsPandasSavesIt(t *testing.T) {
	type row struct {
		Time  int64   `parquet:"time,timestamp(microsecond:local)"`
		CPU   float64 `parquet:"cpu"`
		Index int64   `parquet:"__index_level_0__"`
	}
	var saved bytes.Buffer
	err := parquet.Write(&saved, []row{{epoch.UnixMicro(), 1, 7}, {epoch.UnixMicro() + 1_500_000, 2, 9}})
	want := "cpu 0:1 1.5:2\nwarning: m.parquet: its times name no zone, and were read as UTC (--zone sets another)\n"
	if got := describe(t, "m.parquet", saved.Bytes()); err != nil || got != want {
		t.Error(got, err)
	}
}

func TestParquetKeepsAnIndexOfLabels(t *testing.T) {
	type row struct {
		Time  time.Time `parquet:"time,timestamp(millisecond)"`
		CPU   float64   `parquet:"cpu"`
		Index string    `parquet:"__index_level_0__"`
	}
	var saved bytes.Buffer
	err := parquet.Write(&saved, []row{{epoch, 1, "cart"}, {epoch, 2, "web"}})
	if got := describe(t, "m.parquet", saved.Bytes()); err != nil || got != "cpu{row=\"cart\"} 0:1\ncpu{row=\"web\"} 0:2\n" {
		t.Error(got, err)
	}
}

func wideTable(series, rows int) (text []byte, want [][]float64) {
	random := rand.New(rand.NewPCG(1, 2))
	text, want = []byte("time"), make([][]float64, series)
	for i := range series {
		text = fmt.Appendf(text, ",service%d_cpu", i)
	}
	for row := range rows {
		text = fmt.Appendf(text, "\n%d", epoch.Unix()+int64(row))
		for i := range series {
			value := math.Round(random.NormFloat64()*1e6) / 1e4
			text, want[i] = strconv.AppendFloat(append(text, ','), value, 'f', -1, 64), append(want[i], value)
		}
	}
	return text, want
}

func TestLargeWideTableIsReadExactly(t *testing.T) {
	text, want := wideTable(300, 2000)
	for _, size := range []int{0, len(text)} {
		data, err := read(t, "m.csv", bytes.NewReader(text), size)
		if err != nil || len(data.Series) != len(want) {
			t.Fatal(err)
		}
		for i, s := range data.Series {
			for row, value := range want[i] {
				if s.Values[row] != value || s.Times[row] != epoch.UnixMicro()+int64(row)*1e6 {
					t.Fatalf("%s, row %d: %g, want %g", s.Name, row, s.Values[row], value)
				}
			}
		}
	}
	for tail, message := range map[string]string{
		"\n17 o'clock,1":                           `error: line 2002: "17 o'clock" is not a time`,
		"\n1799059999,oops":                        `line 2002: a cell that is not a number was read as a gap: "oops"`,
		"\n1799059999" + strings.Repeat(",1", 301): "error: line 2002: 302 cells under a header of 301",
	} {
		if data, err := read(t, "m.csv", strings.NewReader(string(text)+tail), 0); !strings.Contains(fmt.Sprint("error: ", err, data.Warnings), message) {
			t.Errorf("got %v and %q, want %q", err, data.Warnings, message)
		}
	}
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	return copy(p, bytes.Repeat([]byte{byte(e)}, len(p))), nil
}

func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func zipped(t *testing.T, name, content string) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	if err := errors.Join(archive.AddFS(fstest.MapFS{name: {Data: []byte(content)}}), archive.Close()); err != nil {
		t.Fatal(err)
	}
	return packed.Bytes()
}

func TestLimits(t *testing.T) {
	for message, input := range map[string]io.Reader{
		"line 2: longer than the limit": io.MultiReader(strings.NewReader("time,cpu\n"), endless('1')),
		"exceeded max depth":            strings.NewReader(strings.Repeat(`{"data":`, 100_000)),
		"nested":                        strings.NewReader(strings.Repeat(`{"data":`, 5000) + "1" + strings.Repeat("}", 5000)),
		"limit of 1000 labels":          strings.NewReader(`time,"m{` + numbered("l%d=1,", 1100) + "}\"\n1799049600,1\n"),
		"limit of 1000 series with":     strings.NewReader("time" + strings.Repeat(",cpu", 1100) + "\n1799049600" + numbered(",%d", 1100)),
		"limit of 60000000 cells":       strings.NewReader("[" + numbered(`{"time":1799049600,"k%d":1},`, 8000) + "{}]"),
		"limit of 100000 changes":       strings.NewReader("time,component,kind,description\n" + numbered("1799049600,a,deploy,%d\n", 100_001)),
		"not an xlsx workbook":          bytes.NewReader(zipped(t, "metrics.csv", "time,cpu\n")),
		"limit of 100 times":            bytes.NewReader(zipped(t, "[Content_Types].xml", strings.Repeat(" ", 17<<20))),
		"damaged gzip":                  bytes.NewReader(pack("time,cpu\n1,2\n")[:25]),
		"expands more than":             bytes.NewReader(bytes.Repeat(pack("time,cpu\n1,"+strings.Repeat(" ", 4<<20)+"\n"), 20)),
	} {
		if _, err := read(t, "x", input, 0); !strings.Contains(fmt.Sprint(err), message) {
			t.Errorf("got %v, want %q", err, message)
		}
	}
}

func FuzzStream(f *testing.F) {
	archive, err := txtar.ParseFile(samplesFile)
	if err != nil {
		f.Fatal(err)
	}
	for i := 0; i < len(archive.Files); i += 2 {
		f.Add(archive.Files[i].Data)
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		data, err := read(t, "x", bytes.NewReader(content), len(content))
		if err != nil {
			return
		}
		for _, s := range data.Series {
			for i := range max(len(s.Times), len(s.Values)) {
				if math.IsInf(s.Values[i], 0) || i > 0 && s.Times[i] <= s.Times[i-1] {
					t.Fatalf("%s: %v, %v", s.ID(), s.Times, s.Values)
				}
			}
		}
		events := slices.Collect(data.Logs.Events.All())
		for i, e := range events {
			if i > 0 && e.Time < events[i-1].Time || !utf8.ValidString(data.Logs.Templates[e.Template].Text) {
				t.Fatalf("log line %d: %+v", i, e)
			}
		}
		if text := string(content); utf8.ValidString(text) && !strings.ContainsAny(text, "\r\ufeff\x00") {
			windows := "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
			if want, got := describe(t, "x", content), describe(t, "x", []byte(windows)); got != want {
				t.Errorf("%s\nbut saved by Windows:\n%s", want, got)
			}
		}
	})
}

func BenchmarkWideTable(b *testing.B) {
	text, _ := wideTable(10_000, 1440)
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := read(b, "m.csv", bytes.NewReader(text), len(text)); err != nil {
			b.Fatal(err)
		}
	}
}
