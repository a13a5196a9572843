package cowl_test

import (
	"flag"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite "+apiFile)

const apiFile = "testdata/api.txt"

// packages returns the packages in some folders, by their path in the module. Nested modules are left out.
func packages(t *testing.T, roots ...string) map[string]*build.Package {
	found := map[string]*build.Package{}
	visit := func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || dir == "." {
			return err
		}
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil || entry.Name() == "testdata" || entry.Name()[0] == '.' {
			return fs.SkipDir
		}
		if sources, _ := filepath.Glob(filepath.Join(dir, "*.go")); len(sources) > 0 {
			found[filepath.ToSlash(dir)], err = build.ImportDir(dir, 0)
		}
		return err
	}
	for _, root := range roots {
		if err := filepath.WalkDir(root, visit); err != nil {
			t.Fatal(err)
		}
	}
	return found
}

// TestAPI makes any change to what is exported a deliberate one.
func TestAPI(t *testing.T) {
	var got []string
	for dir, pkg := range packages(t, ".") {
		if pkg.IsCommand() || slices.Contains(strings.Split(dir, "/"), "internal") {
			continue
		}
		for _, name := range pkg.GoFiles {
			file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			for _, line := range exportsOf(file) {
				got = append(got, dir+": "+line+"\n")
			}
		}
	}
	slices.Sort(got)
	if *update {
		if err := os.WriteFile(apiFile, []byte(strings.Join(got, "")), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	listed, err := os.ReadFile(apiFile)
	if err != nil {
		t.Fatal(err)
	}
	want := slices.Collect(strings.Lines(string(listed)))
	if gone := missing(want, got); gone != "" {
		t.Errorf("removing or changing these breaks programs that use them:\n%s", gone)
	}
	if added := missing(got, want); added != "" {
		t.Errorf("these are new; if they are meant to last, run go test . -update\n%s", added)
	}
}

func missing(lines, from []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(from, line) }), "")
}

// exportsOf returns a line for each exported name, field and method.
func exportsOf(file *ast.File) (lines []string) {
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			lines = append(lines, functionLines(decl)...)
		case *ast.GenDecl:
			for i, spec := range decl.Specs {
				if spec, ok := spec.(*ast.TypeSpec); ok {
					lines = append(lines, typeLines(spec)...)
				} else if decl.Tok != token.IMPORT {
					lines = append(lines, valueLines(decl, i)...)
				}
			}
		}
	}
	return lines
}

func functionLines(decl *ast.FuncDecl) []string {
	name := "func " + decl.Name.Name
	if decl.Recv != nil {
		receiver := typeText(decl.Recv.List[0].Type)
		if !token.IsExported(strings.TrimPrefix(receiver, "*")) {
			return nil
		}
		name = "method (" + receiver + ") " + decl.Name.Name
	}
	if !decl.Name.IsExported() {
		return nil
	}
	return []string{name + typeParameters(decl.Type.TypeParams) + strings.TrimPrefix(typeText(decl.Type), "func")}
}

func typeLines(spec *ast.TypeSpec) []string {
	if !spec.Name.IsExported() {
		return nil
	}
	head := "type " + spec.Name.Name + typeParameters(spec.TypeParams)
	if spec.Assign.IsValid() {
		head += " ="
	}
	switch body := spec.Type.(type) {
	case *ast.StructType:
		return memberLines(head+" struct", body.Fields)
	case *ast.InterfaceType:
		return memberLines(head+" interface", body.Methods)
	}
	return []string{head + " " + typeText(spec.Type)}
}

func memberLines(head string, members *ast.FieldList) []string {
	lines := []string{head}
	for _, member := range members.List {
		if embedded := typeText(member.Type); len(member.Names) == 0 && token.IsExported(embedded[strings.LastIndexAny(embedded, "*.")+1:]) {
			lines = append(lines, head+", embedded "+embedded)
		}
		for _, name := range member.Names {
			if name.IsExported() {
				lines = append(lines, head+", "+name.Name+" "+typeText(member.Type))
			}
		}
	}
	return lines
}

// valueLines describes one line of a const or var group. A constant's value is part of the promise.
func valueLines(decl *ast.GenDecl, index int) (lines []string) {
	spec := decl.Specs[index].(*ast.ValueSpec)
	model := spec
	for above := index - 1; decl.Tok == token.CONST && len(model.Values) == 0; above-- {
		model = decl.Specs[above].(*ast.ValueSpec)
	}
	for i, name := range spec.Names {
		if !name.IsExported() {
			continue
		}
		line := decl.Tok.String() + " " + name.Name
		if model.Type != nil {
			line += " " + typeText(model.Type)
		}
		if decl.Tok == token.CONST {
			line += " = " + strings.ReplaceAll(types.ExprString(model.Values[i]), "iota", fmt.Sprint(index))
		}
		lines = append(lines, line)
	}
	return lines
}

func typeParameters(list *ast.FieldList) string {
	if list == nil {
		return ""
	}
	inBrackets := strings.TrimPrefix(types.ExprString(&ast.FuncType{Params: list}), "func")
	return "[" + inBrackets[1:len(inBrackets)-1] + "]"
}

// typeText spells a type without the names of its parameters, which callers cannot depend on.
func typeText(expr ast.Expr) string {
	ast.Inspect(expr, func(node ast.Node) bool {
		if function, ok := node.(*ast.FuncType); ok {
			function.Params, function.Results = unnamed(function.Params), unnamed(function.Results)
		}
		return true
	})
	return types.ExprString(expr)
}

func unnamed(list *ast.FieldList) *ast.FieldList {
	bare := &ast.FieldList{}
	if list != nil {
		for _, field := range list.List {
			bare.List = append(bare.List, slices.Repeat([]*ast.Field{{Type: field.Type}}, max(1, len(field.Names)))...)
		}
	}
	return bare
}
