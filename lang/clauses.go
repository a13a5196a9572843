package lang

// A clauses reads an item part by part. After a fault it reads nothing.
type clauses struct {
	*parser
	rest    []token
	example string
}

func (p *parser) begin(line []token, example string) *clauses {
	p.tokens = line
	return &clauses{p, line, example}
}

func (p *parser) afterKeyword(line []token, example string) *clauses {
	c := p.begin(line, example)
	c.rest = line[1:]
	return c
}

func (c *clauses) refuse() { c.blame(c.tokens, len(c.tokens)-len(c.rest), c.example) }

func (c *clauses) accept(word string) bool {
	found := c.fault == nil && len(c.rest) > 0 && c.rest[0].is(word)
	if found {
		c.rest = c.rest[1:]
	}
	return found
}

func needed[T any](c *clauses, read func([]token) (T, int)) T {
	before := len(c.rest)
	result := optional(c, read)
	if len(c.rest) == before {
		c.refuse()
	}
	return result
}

func optional[T any](c *clauses, read func([]token) (T, int)) (result T) {
	if c.fault == nil {
		var taken int
		result, taken = read(c.rest)
		c.rest = c.rest[taken:]
	}
	return result
}

// isSound reports whether the statement has been read to its end with no fault.
func (c *clauses) isSound() bool {
	if len(c.rest) > 0 {
		c.refuse()
	}
	return c.fault == nil
}
