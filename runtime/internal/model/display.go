package model

// A Display is the declarations by which rules say what sheets and a fight's status show. Each is nil if they lack it.
type Display struct {
	SheetRows                        *Action
	UnitStatus, GameStatus, Distance *Define
}

// The steps that a host reads.
const (
	RowsStep      = "rows"       // of Display.SheetRows
	WorthStep     = "worth"      // of a move, which orders a menu
	KeepsTurnStep = "keeps_turn" // of a move, after which a player's turn goes on
)
