//go:build !js

// Studio builds Cowl Studio, which is all of Cowl as one web page. It runs from a clone, and needs Node and npm.
//
//	go run ./cmd/studio               builds the page, and serves it on this machine
//	go run ./cmd/studio -o cowl.html  writes it to a file
//
// Compiled for a browser, this package is the page's engine.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

func main() {
	out := flag.String("o", "", "write the page to `FILE`.html, and do not serve it")
	port := flag.Int("port", 8417, "serve on port `N`; a browser keeps each port's work apart")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(*out, *port); err != nil {
		fmt.Fprintln(os.Stderr, "studio:", err)
		os.Exit(1)
	}
}

func run(out string, port int) error {
	// Insisting on the ending keeps a slip from replacing someone's rules.
	if out != "" && !strings.EqualFold(filepath.Ext(out), ".html") {
		return fmt.Errorf("-o takes a file name that ends in .html, not %q", out)
	}
	page, err := buildPage()
	if err != nil {
		return err
	}
	if out == "" {
		return serve(page, port)
	}
	if err := os.WriteFile(out, page, 0o644); err != nil {
		return err
	}
	fmt.Printf("Wrote %s (%.1f MB). Open it in a browser.\n", out, float64(len(page))/1e6)
	return nil
}

func serve(page []byte, port int) error {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return fmt.Errorf("%w; choose another port with -port", err)
	}
	built := time.Now()
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-cache")
		http.ServeContent(w, r, "cowl.html", built, bytes.NewReader(page))
	})
	fmt.Printf("Cowl Studio is at http://%s/ until you press Ctrl-C.\n", listener.Addr())
	server := &http.Server{Handler: routes, ReadHeaderTimeout: time.Minute}
	return server.Serve(listener)
}
