//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// No test may leave recovery files in the home of whoever runs it. This runs in the program under test too.
func init() {
	if _, chosen := os.LookupEnv("COWL_RECOVERY"); !chosen {
		_ = os.Setenv("COWL_RECOVERY", "") // the name is a valid one
	}
}

func recovered(t *testing.T, folder string) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(folder, "unsaved-*.json"))
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestUnsavedPlayIsRecovered(t *testing.T) {
	signal := func(s syscall.Signal) func(*terminal) {
		return func(term *terminal) {
			if err := term.cmd.Process.Signal(s); err != nil {
				term.t.Fatal(err)
			}
		}
	}
	for name, ending := range map[string]struct {
		end  func(*terminal)
		code int
	}{
		"quit":    {func(term *terminal) { term.send(":quit\r") }, 0},
		"Ctrl-D":  {func(term *terminal) { term.send(ctrlD) }, 0},
		"SIGHUP":  {signal(syscall.SIGHUP), 129},
		"SIGTERM": {signal(syscall.SIGTERM), 143},
		"SIGTERM at a question": {func(term *terminal) {
			term.enter(":play Duel\r", "end the turn")
			term.send("Ace.Body = 1; ask(\"Sure\", true)\r")
			term.expect("[yes]")
			signal(syscall.SIGTERM)(term)
		}, 143},
	} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			env := "COWL_RECOVERY=" + folder
			term := startREPL(t, env)
			term.enter("define bonus() = 1000\r", "ok: define")
			term.enter("Ace.Body -= 2\r", "7 → 5")
			ending.end(term)
			term.expect("cowl --load " + folder)
			term.expectExit(ending.code)

			next := start(t, []string{env})
			next.expect("left unsaved")
			next.expect(prompt)
			resumed := start(t, []string{env}, "--load", recovered(t, folder)[0])
			if strings.HasSuffix(name, "at a question") {
				resumed.expect("[yes]")
				resumed.send(":undo\r")
			}
			if shown := resumed.expect("> "); strings.Contains(shown, "left unsaved") {
				t.Errorf("it was mentioned twice: %s", shown)
			}
			resumed.enter("Ace.Body + bonus()\r", "\n1005\n")
		})
	}
}

func TestOnlyUnsavedWorkLeavesARecoveryFile(t *testing.T) {
	folder := t.TempDir()
	save, house := ":save "+filepath.Join(t.TempDir(), "game.json"), ":write "+filepath.Join(t.TempDir(), "house.cowl")
	for _, c := range []struct {
		entries []string
		files   int
	}{
		{[]string{"3d6", "Ace.Body", ":reload"}, 0},
		{[]string{"Ace.Body = 1", ":undo"}, 0},
		{[]string{"Ace.Body = 1", ":reset"}, 0},
		{[]string{"Ace.Body = 1", "power Mine { }", save, ":reload"}, 0},
		{[]string{"power Mine { }", house}, 0},
		{[]string{"power Mine { }"}, 1},
		{[]string{"Ace.Body = 1", "Ace.Body = 2", save, ":undo"}, 1},
	} {
		before := len(recovered(t, folder))
		term := startREPL(t, "COWL_RECOVERY="+folder, "TERM=dumb")
		for _, entry := range c.entries {
			term.send(entry + "\r")
			term.expect(prompt)
		}
		term.send(ctrlD)
		term.expectExit(0)
		if got := len(recovered(t, folder)) - before; got != c.files {
			t.Errorf("%q left %d files, want %d", c.entries, got, c.files)
		}
	}
	script := exec.Command("cowl", "-r", brawl)
	script.Env, script.Stdin = append(os.Environ(), "COWL_RECOVERY="+folder), strings.NewReader("Ace.Body = 1\n")
	if err := script.Run(); err != nil || len(recovered(t, folder)) != 2 {
		t.Errorf("a script gave %v, and the files are %q", err, recovered(t, folder))
	}
}

func TestRecoveryFilesAreBounded(t *testing.T) {
	const most = 20
	folder := t.TempDir()
	for i := range most {
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf("unsaved-2001%02d.json", i)), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	term := startREPL(t, "COWL_RECOVERY="+folder)
	term.enter("Ace.Body -= 2\r", "7 → 5")
	term.send(ctrlD)
	term.expectExit(0)
	if files := recovered(t, folder); len(files) != most || !strings.HasSuffix(files[0], "200101.json") {
		t.Errorf("the files are %q", files)
	}
}

func TestAFailedRecoveryGivesAChanceToSave(t *testing.T) {
	term := startREPL(t, "COWL_RECOVERY="+writeFile(t, "not-a-folder", ""))
	term.enter("Ace.Body -= 2\r", "7 → 5")
	term.enter(":quit\r", "no recovery file could be kept")
	term.enter("Ace.Body + 1000\r", "\n1005\n")
	term.send(":quit\r")
	term.expectExit(0)
}

func TestASaveThatAnotherPromptChangedIsKept(t *testing.T) {
	save := ":save " + filepath.Join(t.TempDir(), "game.json") + "\r"
	first, second := startREPL(t), startREPL(t)
	first.enter(save, "Saved to")
	second.enter("Ace.Body -= 2\r", "7 → 5")
	second.enter(save, "Saved to")
	first.enter(save, "has changed since")
}
