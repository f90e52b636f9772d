// Tests of your strategy. `go test` runs them.

package main

import "testing"

func TestBidsItsAces(t *testing.T) {
	request := BidRequest("2C 5C 9C AC 3D 7D AD 4H 6H 8H 2S 3S 4S")
	if got := bid(request); got != 2 {
		t.Errorf("bid %d, want 2", got)
	}
}

func TestWinsAsCheaplyAsItCan(t *testing.T) {
	request := PlayRequest("2H JH KH AS", "9H")
	if got := play(request); got != "JH" {
		t.Errorf("played %s, want JH", got)
	}
}
