package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cowl-lang/cowl/rulesets"
)

// A client talks to a service, which has a table called a, with no network between them.
type client struct {
	*testing.T
	*service
}

func newClient(t *testing.T) client {
	rules, err := loadRules(t.Context(), "pool25d6")
	if err != nil {
		t.Fatal(err)
	}
	c := client{t, newService(rules)}
	c.timeout = time.Minute
	c.send("PUT", "a", "", http.StatusOK, "{}")
	return c
}

func (c client) expect(request *http.Request, status int, want string) {
	c.Helper()
	got := httptest.NewRecorder()
	c.handler().ServeHTTP(got, request)
	if got.Code != status || !strings.Contains(got.Body.String(), want) || !json.Valid(got.Body.Bytes()) {
		c.Errorf("%s %s: got %d %s, want %d with %s", request.Method, request.URL, got.Code, got.Body, status, want)
	}
}

func (c client) send(method, path, body string, status int, want string) {
	c.Helper()
	c.expect(httptest.NewRequest(method, "http://localhost/tables/"+path, strings.NewReader(body)), status, want)
}

func (c client) run(path, code string, status int, want string) {
	c.Helper()
	c.send("POST", path, fmt.Sprintf(`{"code": %q}`, code), status, want)
}

func TestRollsAndOdds(t *testing.T) {
	c := newClient(t)
	c.run("a/roll", `fix_dice(2, 4, 5); say("Pow!"); 3d6 + 2`, http.StatusOK, `{"said":["Pow!"],"value":13}`)
	c.run("a/odds", "d4 == 1", http.StatusOK, `[{"p":0.75,"value":false},{"p":0.25,"value":true}]`)
}

func TestEachTableHasItsOwnGame(t *testing.T) {
	c := newClient(t)
	c.run("a/roll", "loot = 7", http.StatusOK, "value")
	c.send("PUT", "a", "", http.StatusOK, "{}")
	c.send("PUT", "b", "", http.StatusOK, "{}")
	c.run("a/roll", "loot", http.StatusOK, `"value":7`)
	c.run("b/roll", "loot", http.StatusUnprocessableEntity, `"code":"unknown-name"`)
	c.send("DELETE", "a", "", http.StatusOK, "{}")
	c.run("a/roll", "loot", http.StatusNotFound, `"code":"no-table"`)
}

func TestPlayersShareATable(t *testing.T) {
	c := newClient(t)
	c.run("a/roll", "tally = 0", http.StatusOK, "value")
	var players sync.WaitGroup
	for range 50 {
		players.Go(func() { c.run("a/roll", "tally += 1", http.StatusOK, "value") })
	}
	players.Wait()
	c.run("a/roll", "tally", http.StatusOK, `"value":50`)
}

func TestBadRequests(t *testing.T) {
	c := newClient(t)
	c.run("a/roll", "1\n2 + nonesuch", http.StatusUnprocessableEntity, `"file":"input","line":2,"column":5`)
	c.run("a/roll", "5000d6", http.StatusUnprocessableEntity, `"code":"limit"`)
	c.run("a/roll", `use "./tables.go"`, http.StatusUnprocessableEntity, `"code":"file"`)
	c.run("a/roll", strings.Repeat(" ", maxBodyBytes), http.StatusRequestEntityTooLarge, `"code":"too-long"`)
	c.send("POST", "a/roll", "3d6", http.StatusBadRequest, `"code":"bad-request"`)
	c.send("PUT", strings.Repeat("a", maxNameBytes+1), "", http.StatusBadRequest, "too long")
}

func TestTablesAndTheirMemoryAreBounded(t *testing.T) {
	c := newClient(t)
	for i := range maxTables - 1 {
		c.send("PUT", fmt.Sprint(i), "", http.StatusOK, "{}")
	}
	c.send("PUT", "extra", "", http.StatusServiceUnavailable, `"code":"full"`)
	c.run("a/roll", "loot = 7; hoard = 1..2000; 0", http.StatusOK, `"value":0`)
	c.run("a/roll", "loot = 8; more = [hoard, hoard, hoard]", http.StatusTooManyRequests, `"code":"full"`)
	c.run("a/roll", "loot", http.StatusOK, `"value":7`)
}

func TestEveryRulesetFitsTheLimits(t *testing.T) {
	entries, _ := fs.ReadDir(rulesets.Library(), ".")
	for _, entry := range entries {
		if _, err := loadRules(t.Context(), entry.Name()); entry.IsDir() && err != nil {
			t.Error(err)
		}
	}
}

func TestTimeIsBounded(t *testing.T) {
	c := newClient(t)
	c.timeout = time.Millisecond
	c.tables["a"].busy <- struct{}{}
	c.run("a/roll", "1", http.StatusServiceUnavailable, `"code":"busy"`)
}

func TestOnlyThisMachineIsServed(t *testing.T) {
	c := newClient(t)
	renamed := httptest.NewRequest("PUT", "http://localhost/tables/b", nil)
	renamed.Host = "elsewhere.invalid"
	c.expect(renamed, http.StatusForbidden, `"code":"forbidden"`)
	fromPage := httptest.NewRequest("PUT", "http://localhost/tables/b", nil)
	fromPage.Header.Set("Sec-Fetch-Site", "cross-site")
	c.expect(fromPage, http.StatusForbidden, `"code":"forbidden"`)

	listener, err := listen(0)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	if address := listener.Addr().(*net.TCPAddr); !address.IP.IsLoopback() {
		t.Errorf("it listens on %s", address)
	}
}
