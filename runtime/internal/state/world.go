package state

import (
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// firstMadeID is where the IDs begin for the slots that play makes. Lower IDs are for lasting slots: those that the rules
// treat as there from the start of the game. A named unit's slots are lasting, though it is built only when first needed.
const firstMadeID = 1 << 32

// A World is the state of one game.
type World struct {
	Journal

	States []Slot  // by the ID of a game state
	Decks  []Slot  // the drawn cards of each deck, as bits
	Tables []Slot  // how many times each row of each table has been drawn
	Named  []*Unit // by the ID of a sheet; nil until first needed
	Fresh  Slot    // the units that calls have built, oldest first, but for those that are retired

	Session Slot // true once session_start has fired
	Fight   Fight

	lastingID, madeID uint64
	identity          value.Value // equal to no other world's
}

// A Fight is where a fight stands.
type Fight struct {
	Phase  Slot // none when there is no fight
	Scene  Slot // none for a fight between lists
	Units  Slot // in the scene's order
	Round  Slot
	Turn   Slot // whose it is
	Queue  Slot // the turns of this round, taken or not
	Next   Slot // the index in Queue of the next turn
	Winner Slot // of the last fight
}

// NewWorld returns the state of a game that has not begun.
func NewWorld(rules *model.Rules) *World {
	w := &World{Named: make([]*Unit, len(rules.Sheets)), madeID: firstMadeID, identity: value.Text("world")}
	w.Version = 1
	w.epoch = 1
	w.States = w.newSlots(len(rules.States), 0, true)
	w.Decks = w.newSlots(len(rules.Decks), len(rules.Decks), true)
	w.Tables = w.newSlots(len(rules.Tables), len(rules.Tables), true)
	f := &w.Fight
	for _, slot := range []*Slot{&w.Fresh, &w.Session, &f.Phase, &f.Scene, &f.Units, &f.Round, &f.Turn, &f.Queue, &f.Next, &f.Winner} {
		slot.ID = w.newID(true)
	}
	return w
}

func (w *World) newID(lasting bool) uint64 {
	counter := &w.madeID
	if lasting {
		counter = &w.lastingID
	}
	*counter++
	return *counter
}

// newSlots returns n slots, of which those from index unsetFrom on are Unset.
func (w *World) newSlots(n, unsetFrom int, lasting bool) []Slot {
	slots := make([]Slot, n)
	for i := range slots {
		slots[i].ID = w.newID(lasting)
		if i >= unsetFrom {
			slots[i].Value = Unset
		}
	}
	return slots
}

// NewScratchID returns an ID for a scratch slot.
func (w *World) NewScratchID() uint64 { return w.newID(false) | Scratch }

// LastID returns an ID that is at or above that of every slot so far, and below that of every slot that play will make.
func (w *World) LastID() uint64 { return w.madeID }

// SlotsInUse returns about how many slots the game has.
func (w *World) SlotsInUse() int {
	count := int(w.lastingID)
	for _, v := range w.Fresh.Items() {
		count += len(AsUnit(v).Slots)
	}
	return count
}

// Fighting reports whether a fight is under way.
func (w *World) Fighting() bool { return !w.Fight.Phase.Value.IsNone() }

// Declared returns the scene that is being fought, or nil.
func (f *Fight) Declared() *model.Scene {
	scene, _ := f.Scene.Value.Thing().(*model.Scene)
	return scene
}

// An Object is a thing that has slots.
type Object interface {
	value.Thing
	// Makeup returns what the object was made from, which never changes, and its slots.
	Makeup() (fixed [4]value.Value, slots []Slot)
}

// A Composite is a thing with no identity: two with the same parts are the same.
type Composite interface {
	value.Thing
	Parts() []value.Value
}
