package state

// A Validity says for how long a cached value is known to be right.
type Validity struct {
	// Until is the last version of the journal at which the value holds. It drops to 0 when anything that it watches changes.
	Until uint64
	// Watchers are the cached values that were worked out from this one.
	Watchers Watchers
}

// Watchers is the list of cached values to invalidate when a slot, or another cached value, next changes.
type Watchers struct{ first *Watch }

// A Watch is a cached value's place on one such list.
type Watch struct {
	For      *Validity
	next     *Watch
	isListed bool
}

// Add puts a watch on the list, unless it is there already.
func (w *Watchers) Add(watch *Watch) {
	if !watch.isListed {
		watch.isListed = true
		watch.next = w.first
		w.first = watch
	}
}

// Notify invalidates the watchers, and theirs in turn. That empties the list.
func (w *Watchers) Notify() {
	if w.first != nil {
		w.notifyAll()
	}
}

func (w *Watchers) notifyAll() {
	watch := w.first
	w.first = nil
	for watch != nil {
		next := watch.next
		watch.next = nil
		watch.isListed = false
		watch.For.Until = 0
		watch.For.Watchers.Notify()
		watch = next
	}
}
