// Your bot. spades.go lists what a request holds. fmt.Println goes to your bot's log.

package main

import (
	"fmt"
	"sort"
)

// worth puts any spade above any other card.
func worth(card Card) int {
	if card.Suit() == 'S' {
		return card.Rank() + 13
	}
	return card.Rank()
}

// bid says how many tricks you will take. 0 is nil.
func bid(request *Request) int {
	aces := 0
	for _, card := range request.Hand {
		if card.Rank() == Ace {
			aces++
		}
	}
	request.Note = fmt.Sprintf("aces: %d", aces)
	if aces == 0 {
		return request.NearestBid(1)
	}
	return request.NearestBid(aces)
}

// play chooses a card of request.Legal to play, or to pass to your partner.
func play(request *Request) Card {
	cards := append([]Card{}, request.Legal...)
	sort.SliceStable(cards, func(i, j int) bool { return worth(cards[i]) < worth(cards[j]) })
	if request.Passing && *request.Bids[request.Seat] == Nil {
		return cards[len(cards)-1]
	}
	for _, card := range cards {
		if request.Trick.WouldWin(card) {
			return card
		}
	}
	return cards[0]
}

// blind says whether to bid nil without seeing your hand. It is asked only where the rules allow.
func blind(request *Request) bool {
	return false
}

// draw says whether to keep request.Card, or else take the next one unseen. It is asked only in
// the two-player game.
func draw(request *Request) bool {
	return worth(request.Card) >= King
}
