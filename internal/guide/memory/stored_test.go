package memory

import (
	"bytes"
	"encoding/gob"
	"errors"
	"reflect"
	"testing"

	"github.com/inquest-dev/inquest/internal/source"
)

func TestTextsAreReadFromInsideOrAfterTheGob(t *testing.T) {
	want := source.Result{Columns: []string{"pod"}, Rows: [][]any{{"web-0"}, {""}, {"wéb-1"}}}
	var earlier bytes.Buffer
	err1 := gob.NewEncoder(&earlier).Encode(stored{Columns: want.Columns, RowCount: 3, Kinds: []byte("sss"), Texts: []string{"web-0", "", "wéb-1"}})
	current, err2 := (&Entry{Result: want}).Encode()
	if err := errors.Join(err1, err2); err != nil {
		t.Fatal(err)
	}
	for _, data := range [][]byte{earlier.Bytes(), current} {
		if got, err := Decode(data); err != nil || !reflect.DeepEqual(got.Result, want) {
			t.Errorf("got %+v (%v)", got, err)
		}
		if _, err := Decode(data[:len(data)-1]); err == nil {
			t.Error("a result that is cut short was read")
		}
	}
}
