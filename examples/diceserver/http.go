package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"net/http"
	"net/url"

	"github.com/cowl-lang/cowl/lang/diag"
)

// A refusal is an error of the service's own, as against one in the code that it was sent.
type refusal struct {
	status        int
	code, message string
}

func (r refusal) Error() string { return r.message }

// A fault is an error as a client sees it.
type fault struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
}

func (s *service) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("PUT /tables/{name}", func(w http.ResponseWriter, r *http.Request) {
		reply(w, struct{}{}, s.open(r.PathValue("name")))
	})
	mux.HandleFunc("DELETE /tables/{name}", func(w http.ResponseWriter, r *http.Request) {
		s.close(r.PathValue("name"))
		reply(w, struct{}{}, nil)
	})
	mux.HandleFunc("POST /tables/{name}/roll", s.atTable((*table).roll))
	mux.HandleFunc("POST /tables/{name}/odds", s.atTable((*table).odds))
	return localOnly(mux)
}

// localOnly keeps out web pages that the user happens to have open, which can reach loopback too.
func localOnly(next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := (&url.URL{Host: r.Host}).Hostname()
		if host != "localhost" && host != "127.0.0.1" || origins.Check(r) != nil {
			reply(w, nil, refusal{http.StatusForbidden, "forbidden", "this service answers only programs on its own machine"})
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (s *service) atTable(work func(*table, context.Context, string) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		t, findErr := s.find(r.PathValue("name"))
		code, readErr := readCode(w, r)
		if err := errors.Join(findErr, readErr); err != nil {
			reply(w, nil, err)
			return
		}
		ctx, cancel := context.WithTimeout(r.Context(), s.timeout)
		defer cancel()
		body, err := t.with(ctx, func() (any, error) {
			answer, err := work(t, ctx, code)
			if err != nil {
				return nil, err
			}
			// A value may refer to the game's units, so it is encoded before the game is given back.
			encoded, err := json.Marshal(answer)
			return json.RawMessage(encoded), err
		})
		reply(w, body, err)
	}
}

func readCode(w http.ResponseWriter, r *http.Request) (string, error) {
	data, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		return "", refusal{http.StatusRequestEntityTooLarge, "too-long", "this request is too long"}
	}
	var body struct{ Code string }
	if err != nil || json.Unmarshal(data, &body) != nil || body.Code == "" {
		return "", refusal{http.StatusBadRequest, "bad-request", `send JSON such as {"code": "3d6"}`}
	}
	return body.Code, nil
}

func reply(w http.ResponseWriter, body any, err error) {
	status := http.StatusOK
	if refused, ok := errors.AsType[refusal](err); ok {
		status, body = refused.status, map[string][]fault{"errors": {{Code: refused.code, Message: refused.message}}}
	} else if err != nil {
		status, body = http.StatusUnprocessableEntity, map[string][]fault{"errors": faultsOf(err)}
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	if err := json.NewEncoder(w).Encode(body); err != nil {
		log.Printf("a reply was lost: %v", err)
	}
}

func faultsOf(err error) (faults []fault) {
	for _, d := range diag.All(err) {
		f := fault{Code: string(d.Code), Message: d.Message, Fix: d.Fix}
		if d.Pos.Known() {
			f.File, f.Line, f.Column = d.Pos.Source.Name, d.Pos.Line(), d.Pos.Column()
		}
		faults = append(faults, f)
	}
	return faults
}
