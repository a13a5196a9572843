package model

import "fmt"

// A Need says how the odds will use a value, so that its rolls can be made as late, and looked at as little, as possible.
// The zero Need is for the whole of an ordinary value.
type Need struct {
	// TakesBags is set if a bag will do in place of a list: as the value or, if only some fields are read, in those.
	TakesBags bool
	// IsPartial is set if nothing is read of the value but its Fields.
	IsPartial bool
	Fields    []*Member
}

// A Use says how the odds call a define or an action. Package lazy gives one to a CallSite.
type Use struct {
	Need
	// Deferred and Bags are the parameters that may be given a roll that is yet to be made, or a bag.
	Deferred, Bags SlotSet
	// Wanted are, for a partial need on an action, the steps that are read.
	Wanted SlotSet
}

// Key returns a text that is the same for uses that can share their code. u may be nil.
func (u *Use) Key() string {
	if u == nil {
		return ""
	}
	key := fmt.Sprint(u.TakesBags, u.IsPartial, u.Deferred, u.Bags, u.Wanted)
	for _, field := range u.Fields {
		key += " " + field.Spelling
	}
	return key
}

// HasLazyArguments reports whether the callee may have to make rolls for its caller. u may be nil.
func (u *Use) HasLazyArguments() bool { return u != nil && (u.Deferred != nil || u.Bags != nil) }
