//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
)

const (
	prompt  = "cowl> "
	keyUp   = "\x1b[A"
	ctrlC   = "\x03"
	ctrlD   = "\x04"
	ctrlZ   = "\x1a"
	keyLeft = "\x1b[D"
	brawl   = examples + "/brawl"
	timeout = time.Minute
)

// A terminal is Cowl running on a real pseudo-terminal.
type terminal struct {
	t      *testing.T
	cmd    *exec.Cmd
	tty    *os.File
	output chan string
	unread string
}

func start(t *testing.T, env []string, args ...string) *terminal {
	t.Helper()
	return startCommand(t, env, exec.Command("cowl", args...))
}

func startCommand(t *testing.T, env []string, cmd *exec.Cmd) *terminal {
	t.Helper()
	cmd.Env = append(append(os.Environ(), "TERM=xterm", "NO_COLOR=1", "COWL_HISTORY="), env...)
	tty, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 50, Cols: 120})
	if err != nil {
		t.Fatal(err)
	}
	term := &terminal{t: t, cmd: cmd, tty: tty, output: make(chan string, 1<<16)}
	go func() {
		defer close(term.output)
		for buffer := make([]byte, 4096); ; {
			n, err := tty.Read(buffer)
			if err != nil {
				return
			}
			term.output <- strings.ReplaceAll(string(buffer[:n]), "\r", "")
		}
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Kill() // it has usually ended already
		_ = cmd.Wait()
		tty.Close()
	})
	return term
}

func startREPL(t *testing.T, env ...string) *terminal {
	t.Helper()
	term := start(t, env, "-r", brawl, "--seed", "1")
	term.expect(prompt)
	return term
}

func (term *terminal) send(keys string) {
	term.t.Helper()
	if _, err := term.tty.WriteString(keys); err != nil {
		term.t.Fatal(err)
	}
}

// expect waits for a text, and returns what came before it.
func (term *terminal) expect(text string) string {
	term.t.Helper()
	for deadline := time.After(timeout); ; {
		if before, after, found := strings.Cut(term.unread, text); found {
			term.unread = after
			return before
		}
		select {
		case more, open := <-term.output:
			if term.unread += more; !open {
				term.t.Fatalf("Cowl ended without showing %q; it showed %q", text, term.tail())
			}
		case <-deadline:
			term.t.Fatalf("Cowl never showed %q; it showed %q", text, term.tail())
		}
	}
}

func (term *terminal) tail() string { return term.unread[max(0, len(term.unread)-2000):] }

// enter sends keys, waits for an answer and then the prompt, and returns what came before the answer.
func (term *terminal) enter(keys, answer string) string {
	term.t.Helper()
	term.send(keys)
	before := term.expect(answer)
	term.expect("> ")
	return before
}

func (term *terminal) expectExit(code int) {
	term.t.Helper()
	_ = term.cmd.Wait() // the code says how it went
	if got := term.cmd.ProcessState.ExitCode(); got != code {
		term.t.Fatalf("exit code %d, want %d", got, code)
	}
}

func writeFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAnErrorKeepsTheGame(t *testing.T) {
	term := startREPL(t)
	term.enter("Ace.Body -= 2; x = 1000\r", "Ace.Body: 7 → 5")
	term.enter("Ace.Body -= 1; 1 / 0\r", "divides by zero")
	term.enter(":shet Ace\r", "did you mean :sheet?")
	term.enter(":rules nowhere\r", "error[")
	term.enter(":load "+writeFile(t, "bad.json", `{"format": "cowl saved`)+"\r", "damaged")
	term.enter("Ace.Body + x\r", "\n1005\n")
	term.send(ctrlD)
	term.expectExit(0)
}

func TestTabCompletes(t *testing.T) {
	term := startREPL(t)
	term.enter("blow = attack(Brick, Ace, swing_dice = 15, guard_dice = 11)\r", "7 → 4")
	for keys, want := range map[string]string{
		"stat_c\t + 100\r":    "\n105\n",
		"drv\t.Mov\t + 100\r": "\n108\n",
		"blow.mar\t + 100\r":  "\n104\n",
		"attack(Ace, Brick, guard_dice = 18, swing_d\t = 3).mar\t\r": "\n-13\n",
		":she\t Bri\t\r": "Brick (character)",
		":list scen\t\r": "Ambush",
	} {
		term.enter(keys, want)
	}
}

func TestPaste(t *testing.T) {
	term := startREPL(t)
	shown := term.enter("y = if 1 > 2\r\n\tthen 500\r\n\r\n\telse 600 + 66\r\n", "\n666\n")
	shown += term.enter("power Brave {\n\tcost = 1\n\tmodify attack.swing += 1\n\t\twhen self.Body < 3\n}\n", "ok: power Brave")
	shown += term.enter("table t {\r|\t1d2\t|\twhat\t|\r| 1 | it's (odd |\r| 2 | even |\r}\rt[2].what + \"!\"\r", "\neven!\n")
	if strings.Contains(shown, "error") {
		t.Errorf("a paste gave an error:\n%s", shown)
	}
}

func TestHistoryOutlivesTheRun(t *testing.T) {
	history := "COWL_HISTORY=" + writeFile(t, "history", "\xff not an entry\n\""+strings.Repeat("1 + ", 2000)+"1\"\n")
	first := startREPL(t, history)
	first.send("[40, # a comment\r")
	first.expect("...")
	first.enter("2][1] + 2\r", "\n42\n")
	first.send(":quit\r")
	first.expectExit(0)

	second := startREPL(t, history)
	second.enter(keyUp+keyUp+"\r", "\n42\n")
	second.enter(strings.Repeat(keyUp, 4)+"\r", "\n2001\n")
}

// endlessFight returns rules under which Dove vs Dove goes on for some seconds, until it meets a limit.
func endlessFight(t *testing.T) string {
	return writeFile(t, "endless.cowl", `setting round_limit = 1000000000
unit pacifist { stat out = false }
pacifist Dove { }
action initiative(actor) { order = 1 }
action turn(actor) { lua { for i = 1, 100000 do end } }`)
}

func TestCtrlC(t *testing.T) {
	endless := endlessFight(t)
	term := start(t, nil, "-r", endless)
	term.expect(prompt)
	term.enter("x = 1230\r", "\n1230\n")
	term.send("[1,\r")
	term.expect("...")
	term.send("77")
	term.expect("77")
	term.enter(ctrlC, "^C")
	term.send(":fight Dove vs Dove\r")
	term.expect("Round 3")
	term.enter(ctrlC, "Stopped.")
	term.enter(":status\r", "There is no fight")
	term.enter("x + 4\r", "\n1234\n")

	term = start(t, nil, "fight", "-r", endless, "Dove vs Dove")
	term.expect("Round 3")
	term.send(ctrlC)
	term.expect("Stopped.")
	term.expectExit(130)
}

func TestCtrlZAndFg(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("this needs a shell with job control")
	}
	const shellPrompt = "shell$ "
	env := []string{"PS1=" + shellPrompt, "HISTFILE=", "RULES=" + endlessFight(t)}
	term := startCommand(t, env, exec.Command("bash", "--norc", "--noprofile", "-i"))
	suspendAndResume := func() {
		t.Helper()
		term.send(ctrlZ)
		term.expect("Stopped")
		term.expect(shellPrompt)
		term.send("fg\r")
		term.expect("$RULES")
	}
	term.expect(shellPrompt)
	term.send("cowl -r \"$RULES\"\r")
	term.expect(prompt)

	// At the prompt, the line comes back and can still be edited.
	term.send("1204")
	term.expect("1204")
	suspendAndResume()
	term.expect(prompt + "1204")
	term.enter(keyLeft+"3\r", "\n12034\n")

	term.send(":fight Dove vs Dove\r")
	term.expect("Round 3")
	suspendAndResume()
	term.expect("Round")
	term.enter(ctrlC, "Stopped.")
	term.send(":stat\t") // this completes only if keys arrive before the line ends
	term.expect(":status")
	term.enter("\r", "There is no fight")

	term.send(ctrlD)
	term.expect(shellPrompt)
}

func TestCtrlZWithNoShellToGoBackTo(t *testing.T) {
	term := startREPL(t)
	term.send("1204")
	term.expect("1204")
	term.send(ctrlZ)
	term.expect(prompt + "1204")
	term.enter(keyLeft+"3\r", "\n12034\n")
}

func TestReloadKeepsTheGame(t *testing.T) {
	const rules = "unit hero { track Body = 7 }\nhero Ace { }\nsetting bonus = "
	path := writeFile(t, "rules.cowl", rules+"100")
	rewrite := func(text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	term := start(t, nil, "-r", path)
	term.expect(prompt)
	term.enter("Ace.Body -= 2\r", "7 → 5")
	rewrite(rules + "(")
	term.enter(":reload\r", "rules.cowl:3")
	term.enter("Ace.Body + bonus\r", "\n105\n")
	rewrite(rules + "200")
	term.enter(":reload\r", "Reloaded")
	term.enter("Ace.Body + bonus\r", "\n205\n")
}

func TestQuestionsOnATerminal(t *testing.T) {
	rules := writeFile(t, "bids.cowl", `unit bidder { track Body = 1, stat out = self.Body == 0 }
bidder Ann { }
action initiative(actor) { order = 1 }
action turn(actor) {
  bid = ask("Your bid?", 1, who = actor, secret = true)
  twice = bid * 2
  if ask("Sure?", true, who = actor) and bid == 4711 { foes(actor)[1].Body = 0 }
}`)
	term := start(t, nil, "fight", "-r", rules, "--play", "all", "Ann vs Ann")
	term.expect("Ann> ")
	term.send(":auto\r")
	term.expect("in secret? ")
	term.send("4711\r")
	if shown := term.expect("[yes]? "); strings.Contains(shown, "4711") || strings.Contains(shown, "9422") {
		t.Errorf("the secret was shown: %q", shown)
	}
	term.send("perhaps\r")
	term.expect("Please type yes or no")
	term.expect("[yes]? ")
	term.send("y\r")
	if shown := term.expect("Winner: Ann,"); strings.Contains(shown, "4711") || strings.Contains(shown, "Sure? true") {
		t.Errorf("an answer was told: %q", shown)
	}
	term.expectExit(0)
}

func TestADumbTerminal(t *testing.T) {
	term := startREPL(t, "TERM=dumb")
	term.send("[1200,\r")
	term.expect("...")
	term.enter("2][1] + 34\r", "\n1234\n")
	term.enter("1 / 0\r", "zero")
	term.send(ctrlD)
	term.expectExit(0)
}

func TestColour(t *testing.T) {
	for setting, want := range map[string]bool{"NO_COLOR=": true, "NO_COLOR=1": false} {
		term := start(t, []string{setting}, "roll", "-r", brawl, "1000 + 1")
		if got := strings.Contains(term.expect("1001"), "\x1b["); got != want {
			t.Errorf("with %s, colour is %v", setting, got)
		}
	}
}

func TestAClosedPipeIsNoFailure(t *testing.T) {
	read, write, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	read.Close()
	defer write.Close()
	var messages strings.Builder
	cmd := exec.Command("cowl", "fight", "-r", brawl, "--seed", "1", "Duel")
	cmd.Stdout, cmd.Stderr = write, &messages
	if err := cmd.Run(); err != nil || messages.Len() > 0 {
		t.Errorf("got %v, and the messages %q", err, messages.String())
	}
}
