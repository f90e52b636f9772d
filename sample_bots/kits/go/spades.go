// What a request holds, and a few helpers. No need to edit this.

package main

import (
	"sort"
	"strings"
)

// Nil is the bid of no tricks.
const Nil = 0

// The ranks above ten.
const (
	Jack = iota + 11
	Queen
	King
	Ace
)

// aboveAce holds the spades that house rules put there, weakest first.
var aboveAce []Card

// A Card is its spelling: "TH" is the ten of hearts.
type Card string

// Rank is from 2 to 14. Jokers and high deuces go on from 15.
func (card Card) Rank() int {
	for i, high := range aboveAce {
		if card == high {
			return Ace + 1 + i
		}
	}
	return strings.IndexByte("23456789TJQKA", card[0]) + 2
}

// Suit is 'C', 'D', 'H' or 'S'.
func (card Card) Suit() byte {
	return card[1]
}

// Beats reports whether the card takes the trick from best. Of two identical cards, the later wins.
func (card Card) Beats(best Card) bool {
	if card.Suit() == best.Suit() {
		return card.Rank() >= best.Rank()
	}
	return card.Suit() == 'S'
}

// Rules are the rules in force. A nil pointer means that an option is off.
type Rules struct {
	Players         int      `json:"players"`
	Target          *int     `json:"target"`
	MaxHands        int      `json:"max_hands"`
	TimeLimitS      *float64 `json:"time_limit_s"`
	Mercy           *int     `json:"mercy"`
	Nil             int      `json:"nil"`
	DoubleNil       *int     `json:"double_nil"`
	FailedNilTricks string   `json:"failed_nil_tricks"` // "count" or "bags"
	BagLimit        *int     `json:"bag_limit"`
	BagPenalty      int      `json:"bag_penalty"`
	BlindNil        *int     `json:"blind_nil"`
	BlindNilBehind  int      `json:"blind_nil_behind"`
	Jokers          bool     `json:"jokers"`
	Deuces          *string  `json:"deuces"`
	Bidding         string   `json:"bidding"`
	MinTeamBid      *int     `json:"min_team_bid"`
	TenFor200       bool     `json:"ten_for_200"`
	NilPass         *int     `json:"nil_pass"`
	BlindNilPass    *int     `json:"blind_nil_pass"`
	BreakSpades     bool     `json:"break_spades"`
}

// A Trick is a finished one, or the one on the table.
type Trick struct {
	Leader int    `json:"leader"`
	Cards  []Card `json:"cards"`  // in order of play, the leader's first
	Winner *int   `json:"winner"` // nil until the trick is complete
}

// Best returns the card that is winning so far, if any has been played.
func (trick Trick) Best() (card Card, ok bool) {
	if len(trick.Cards) == 0 {
		return "", false
	}
	return trick.Cards[trick.bestPlace()], true
}

// WouldWin reports whether the card beats all that have been played so far.
func (trick Trick) WouldWin(card Card) bool {
	best, ok := trick.Best()
	return !ok || card.Beats(best)
}

func (trick Trick) bestPlace() int {
	best := 0
	for place, card := range trick.Cards {
		if card.Beats(trick.Cards[best]) {
			best = place
		}
	}
	return best
}

// A Request holds all that your seat may know. What doesn't apply to a decision is empty.
type Request struct {
	Rules     Rules  `json:"-"`
	Legal     []Card `json:"-"` // the cards to choose from
	LegalBids []int  `json:"-"` // or else the bids
	Passing   bool   `json:"-"` // whether this card goes to your partner, and not to a trick
	Note      string `json:"-"` // set this, and it shows beside your move in replays

	Seat         int     `json:"seat"`
	Dealer       int     `json:"dealer"`
	HandNumber   int     `json:"hand_number"`
	Scores       []int   `json:"scores"` // by team
	Bags         []int   `json:"bags"`   // by team
	Seed         int64   `json:"seed"`   // take any dice from this, and your games repeat exactly
	TimeMs       int     `json:"time_ms"`
	BankMs       int     `json:"bank_ms"`
	Hand         []Card  `json:"hand"`   // by suit, then by rising rank
	Bids         []*int  `json:"bids"`   // by seat; a nil pointer is a bid not yet made
	Blind        []int   `json:"blind"`  // the seats that bid blind nil
	Taken        []int   `json:"taken"`  // tricks, by seat
	Tricks       []Trick `json:"tricks"` // this hand's finished tricks
	Trick        Trick   `json:"trick"`  // the one on the table
	SpadesBroken bool    `json:"spades_broken"`
	Passed       []Card  `json:"passed"`   // to your partner, after a nil
	Received     []Card  `json:"received"` // from your partner
	Card         Card    `json:"card"`     // two players: the card on offer in the draw
	Discards     []Card  `json:"discards"` // two players: your own
}

// NearestBid returns the legal bid that is nearest to tricks, since house rules allow only some.
// It is nil only if you ask for that, or must.
func (request *Request) NearestBid(tricks int) int {
	distance := func(bid int) int { return (bid - tricks) * (bid - tricks) }
	nearest := request.LegalBids[0]
	for _, bid := range request.LegalBids {
		if distance(bid) < distance(nearest) || nearest == Nil && tricks != Nil {
			nearest = bid
		}
	}
	return nearest
}

// Team is your place in Scores and Bags.
func (request *Request) Team() int {
	return request.Seat % len(request.Scores)
}

// Partner returns your partner's seat, unless each plays alone.
func (request *Request) Partner() (seat int, ok bool) {
	seat = (request.Seat + len(request.Scores)) % request.Rules.Players
	return seat, seat != request.Seat
}

// WinningSeat returns who is winning the trick on the table, unless you are to lead.
func (request *Request) WinningSeat() (seat int, ok bool) {
	trick := request.Trick
	return (trick.Leader + trick.bestPlace()) % request.Rules.Players, len(trick.Cards) > 0
}

// Cards reads spellings such as "4C AC 9H".
func Cards(text string) []Card {
	var cards []Card
	for _, word := range strings.Fields(text) {
		cards = append(cards, Card(word))
	}
	return cards
}

// BidRequest makes the first bid of a four-player game, for tests. The hand is like "4C AC 9H".
func BidRequest(hand string) *Request {
	cards := Cards(hand)
	order := func(i int) int { return 100*int(cards[i].Suit()) + cards[i].Rank() }
	sort.Slice(cards, func(i, j int) bool { return order(i) < order(j) })
	request := &Request{
		Rules: Rules{
			Players: 4, Target: pointer(500), MaxHands: 100, Nil: 100, DoubleNil: pointer(400),
			FailedNilTricks: "count", BagPenalty: 100, BlindNilBehind: 100, Bidding: "free",
			BreakSpades: true,
		},
		Dealer: 3, HandNumber: 1, Scores: []int{0, 0}, Bags: []int{0, 0},
		TimeMs: 1000, BankMs: 5000, Hand: cards, Bids: make([]*int, 4),
	}
	for bid := 0; bid <= len(cards); bid++ {
		request.LegalBids = append(request.LegalBids, bid)
	}
	return request
}

// PlayRequest makes your turn after the cards in trick, for tests. Seat 0 led, and everyone bid 3.
func PlayRequest(hand, trick string) *Request {
	request, played := BidRequest(hand), Cards(trick)
	request.Seat, request.Trick.Cards, request.LegalBids = len(played), played, nil
	request.Bids = []*int{pointer(3), pointer(3), pointer(3), pointer(3)}
	request.Taken = make([]int, 4)
	suits := "CDH"
	if len(played) > 0 {
		suits = string(played[0].Suit())
	}
	for _, card := range request.Hand {
		if strings.IndexByte(suits, card.Suit()) >= 0 {
			request.Legal = append(request.Legal, card)
		}
	}
	if request.Legal == nil {
		request.Legal = append(request.Legal, request.Hand...)
	}
	return request
}

func pointer(number int) *int {
	return &number
}
