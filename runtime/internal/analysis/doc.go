// Package analysis works out what follows from bound rules as a whole: the effects of each node, the values and grants
// that depend on themselves, and the sheets whose units must be built at the start of a game.
package analysis
