module github.com/cowl-lang/cowl/runtime/peers

go 1.26.0

replace github.com/cowl-lang/cowl => ../..

require (
	github.com/cowl-lang/cowl v0.0.0-00010101000000-000000000000
	github.com/expr-lang/expr v1.18.1
	github.com/yuin/gopher-lua v1.1.2
)

require (
	github.com/agnivade/levenshtein v1.2.2 // indirect
	github.com/alecthomas/participle/v2 v2.1.4 // indirect
	golang.org/x/text v0.44.0 // indirect
)
