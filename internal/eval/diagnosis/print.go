package diagnosis

import (
	"fmt"
	"io"
	"text/tabwriter"
)

// Print writes the figures as tables, and the incidents that Inquest got wrong.
func (r *Results) Print(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	group := ""
	for _, f := range r.Figures {
		if f.Group != group {
			group = f.Group
			fmt.Fprintf(w, "%s\tcomponent\t+kind\thost kind\tresolved\tright if resolved\t+kind\thealthy closed\tculprit removed\tno resources\tlate\tno start\trenamed\n", group)
		}
		fmt.Fprintf(w, "  %s\t%v\t%v\t%v\t%v\t%v\t%v\t%v\t%v\t%v\t%v\t%v\t%v\n", f.Name,
			f.Component, f.ComponentAndKind, f.HostKind, f.Resolved, f.RightIfResolved, f.KindIfResolved,
			f.HealthyClosed, f.ResolvedIfGone, f.WrongIfUnseen, f.Late, f.NoStart, f.Renamed)
	}
	all := r.Figures[0]
	fmt.Fprintf(w, `
Over %d faults with a labelled component, %d host recordings and %d healthy stretches.
"culprit removed" is the share still resolved with the culprit's telemetry gone, and "no resources" the share
resolved on a wrong component or kind with every resource's signals gone. "late", "no start" and
"renamed" are "component" with the start a third of the fault late, with none, and with opaque names.

`, all.Component.Of, all.HostKind.Of, all.HealthyClosed.Of)

	header := "missed\tlabel\tanswer\tstatus\n"
	for _, t := range r.Trials {
		if a, l := t.Answer, t.Label; !l.matches(a) {
			fmt.Fprintf(w, "%s  %s/%s\t%s %s\t%s %s\t%s\n", header, t.Suite, l.Case, l.Kind, l.Component, a.Kind, a.Component, a.Status)
			header = ""
		}
	}
	return w.Flush()
}
