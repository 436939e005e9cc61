package guide

// Masked returns a copy of the plan that is fit to show, and no longer to run.
func (p *Plan) Masked(mask func(string) string) *Plan {
	condition := func(c *Condition) *Condition {
		if c == nil {
			return nil
		}
		return &Condition{Text: mask(c.Text), Exact: c.Exact, Negated: c.Negated, Line: c.Line}
	}
	action := func(original *Action) *Action {
		a := *original
		a.Text, a.When, a.Holds = mask(a.Text), condition(a.When), mapped(a.Holds, mask)
		if a.Text != original.Text {
			a.Template = []Segment{{Text: a.Text}} // a secret may span segments
		}
		return &a
	}
	masked := *p
	masked.Title = mask(p.Title)
	masked.Edges = mapped(p.Edges, func(e Edge) Edge { return Edge{e.From, e.To, mask(e.Condition)} })
	masked.Problems = mapped(p.Problems, func(problem Problem) Problem {
		problem.Message = mask(problem.Message)
		return problem
	})
	masked.Parameters = mapped(p.Parameters, func(parameter Parameter) Parameter {
		if pair := parameter.Name + "=" + parameter.Default; parameter.Default != "" && mask(pair) != pair {
			parameter.Default = ""
		}
		return parameter
	})
	masked.Steps = mapped(p.Steps, func(original *Step) *Step {
		s := *original
		s.Title, s.Text, s.Actions = mask(s.Title), mask(s.Text), mapped(s.Actions, action)
		s.Branches = mapped(s.Branches, func(b Branch) Branch {
			b.When, b.Conclusion = condition(b.When), mask(b.Conclusion)
			return b
		})
		return &s
	})
	return &masked
}

func mapped[T, U any](items []T, change func(T) U) []U {
	changed := make([]U, len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}
