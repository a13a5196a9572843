// This keeps the go command out of node_modules, where some packages carry Go files.
module github.com/cowl-lang/cowl/cmd/studio/web

go 1.26.0
