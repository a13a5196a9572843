package table_test

import "testing"

func TestPageNumbersInAList(t *testing.T) {
	checkReads(t, fromText, map[string]string{
		"1. a\n 7\n2. b\n 8\n3. c\n 9\n4. d":    `1:1 "a"; 2:2 "b"; 3:3 "c"; 4:4 "d"`,
		"1. take\n20\n2. pay\n5\n3. lose\n10\n": `1:1 "take 20"; 2:2 "pay 5"; 3:3 "lose 10"`,
	})
}
