//go:build !js

package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// buildPage returns web/index.html with its blanks filled in.
func buildPage() ([]byte, error) {
	root, err := output(".", "go", "list", "-m", "-f", "{{.Dir}}", "github.com/cowl-lang/cowl")
	if err != nil {
		return nil, fmt.Errorf("run this in a clone of Cowl: %w", err)
	}
	root = strings.TrimSpace(root)
	web := filepath.Join(root, "cmd", "studio", "web")
	if err := installPackages(web); err != nil {
		return nil, err
	}

	bundle := func(entry string) (string, error) { return output(web, "node", "bundle.js", entry) }
	script, scriptErr := bundle("src/main.tsx")
	starter, starterErr := bundle("src/start.ts")
	style, styleErr := bundle("src/style.css")
	worker, workerErr := bundle("src/worker.ts")
	support, supportErr := wasmSupport(root)
	manual, manualErr := manualPages(os.DirFS(root))
	template, templateErr := os.ReadFile(filepath.Join(web, "index.html"))
	if err := errors.Join(scriptErr, starterErr, styleErr, workerErr, supportErr, manualErr, templateErr); err != nil {
		return nil, err
	}
	engine, err := packedEngine(root, web)
	if err != nil {
		return nil, err
	}
	blanks := strings.NewReplacer(
		"{{script}}", script,
		"{{starter}}", starter,
		"{{digests}}", digestOf(script)+" "+digestOf(starter),
		"{{style}}", style,
		"{{worker}}", asJSON(support+worker),
		"{{manual}}", asJSON(manual),
		"{{engine}}", engine,
	)
	return []byte(blanks.Replace(string(template))), nil
}

// digestOf returns what lets one script run under the page's content security policy.
func digestOf(script string) string {
	digest := sha256.Sum256([]byte(script))
	return "'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) + "'"
}

// asJSON escapes "<", so nothing in the data can end its element.
func asJSON[Data string | map[string]string](data Data) string {
	text, _ := json.Marshal(data) // texts cannot fail
	return string(text)
}

// installPackages installs the page's npm packages, unless those of this lock file are there already.
func installPackages(web string) error {
	if _, err := exec.LookPath("npm"); err != nil {
		return errors.New("building the page needs Node.js 20 or later, with npm")
	}
	wanted, err := os.ReadFile(filepath.Join(web, "package-lock.json"))
	if err != nil {
		return err
	}
	record := filepath.Join(web, "node_modules", ".installed-lock.json")
	installed, _ := os.ReadFile(record) // if it is missing, they are installed
	if bytes.Equal(installed, wanted) {
		return nil
	}
	fmt.Fprintln(os.Stderr, "Installing the page's npm packages…")
	if _, err := output(web, "npm", "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"); err != nil {
		return err
	}
	return os.WriteFile(record, wanted, 0o644)
}

// packedEngine returns this package compiled to WebAssembly, and compressed into text.
func packedEngine(root, web string) (string, error) {
	folder, err := os.MkdirTemp("", "cowl-studio")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(folder)
	file := filepath.Join(folder, "engine.wasm")

	fmt.Fprintln(os.Stderr, "Compiling Cowl for the browser…")
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", file, "./cmd/studio")
	build.Dir = root
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return "", fmt.Errorf("go build: %w", err)
	}
	return output(web, "node", "pack.js", file)
}

// wasmSupport returns the script that this release of Go needs to run in a browser.
func wasmSupport(root string) (string, error) {
	goRoot, err := output(root, "go", "env", "GOROOT")
	if err != nil {
		return "", err
	}
	script, err := os.ReadFile(filepath.Join(strings.TrimSpace(goRoot), "lib", "wasm", "wasm_exec.js"))
	return string(script), err
}

// manualPages returns the Markdown of the manual and of each game's page, by path.
func manualPages(repository fs.FS) (map[string]string, error) {
	pages := map[string]string{}
	for _, pattern := range []string{"docs/*.md", "rulesets/*/README.md", "examples/*/README.md"} {
		paths, _ := fs.Glob(repository, pattern) // only a bad pattern fails
		for _, path := range paths {
			text, err := fs.ReadFile(repository, path)
			if err != nil {
				return nil, err
			}
			pages[path] = string(text)
		}
	}
	return pages, nil
}

// output runs a program in a folder, and returns what it prints.
func output(folder, program string, args ...string) (string, error) {
	command := exec.Command(program, args...)
	command.Dir = folder
	command.Stderr = os.Stderr
	printed, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", program, args[0], err)
	}
	return string(printed), nil
}
