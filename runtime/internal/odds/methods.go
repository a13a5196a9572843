package odds

// A Method is a way to do less work than following every path. None of them changes an answer.
type Method uint8

// The methods.
const (
	MethodCall      Method = iota // a call's or an expression's outcomes are used again
	MethodRecursion               // calls that come back to themselves are explored in passes
	MethodEquations               // or solved
	MethodLoop                    // a Lua block is solved as a Markov chain
	MethodDeferred                // a named roll is made where it is first read
	MethodFold                    // some dice are summed up face by face, and never listed
	MethodSorted                  // the same, for the highest or lowest of them
	MethodPerFace                 // the same, for a rule about how many show each face
	MethodPairs                   // the same, for two sorted lists side by side
	MethodHand                    // the same, for cards
	MethodStream                  // a loop goes through some dice face by face
	MethodCount
)

// Usage counts the uses of each method, so that a test can tell that there are some.
type Usage [MethodCount]int
