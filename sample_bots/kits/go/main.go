// Talks to the referee, so that strategy.go only has to play Spades. No need to edit this.

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
)

// Replies get standard output to themselves, and fmt.Println goes to the log. A variable is set
// before any init function runs, so those may print too.
var replies = takeStdout()

func takeStdout() *json.Encoder {
	encoder := json.NewEncoder(os.Stdout)
	os.Stdout = os.Stderr
	return encoder
}

type message struct {
	Type  string          `json:"type"`
	ID    int             `json:"id"`
	Legal json.RawMessage `json:"legal"`
}

type reply struct {
	ID   int    `json:"id"`
	Move any    `json:"move"`
	Note string `json:"note,omitempty"`
}

func main() {
	var rules Rules
	input := json.NewDecoder(os.Stdin)
	for {
		var line json.RawMessage
		if err := input.Decode(&line); err == io.EOF {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		var heard message
		read(line, &heard)
		if heard.Legal != nil {
			if err := replies.Encode(answer(heard, line, rules)); err != nil {
				log.Fatal(err)
			}
		} else if heard.Type == "game_start" {
			rules = startGame(line)
		}
	}
}

func startGame(line []byte) Rules {
	var start struct {
		Rules Rules  `json:"rules"`
		Deck  []Card `json:"deck"`
	}
	read(line, &start)
	for i, card := range start.Deck {
		if card == "AS" {
			aboveAce = start.Deck[i+1:]
		}
	}
	return start.Rules
}

func answer(heard message, line []byte, rules Rules) reply {
	request := &Request{Rules: rules, Passing: heard.Type == "pass"}
	var move any
	switch heard.Type {
	case "bid":
		read(line, request)
		read(heard.Legal, &request.LegalBids)
		move = bid(request)
	case "play", "pass":
		read(line, request)
		read(heard.Legal, &request.Legal)
		move = play(request)
	case "blind":
		read(line, request)
		move = either(blind(request), "blind_nil", "look")
	case "draw":
		read(line, request)
		move = either(draw(request), "keep", "discard")
	default:
		var legal []json.RawMessage
		read(heard.Legal, &legal)
		move = legal[0]
	}
	return reply{heard.ID, move, fmt.Sprintf("%.200s", request.Note)}
}

func either(choice bool, yes, no string) string {
	if choice {
		return yes
	}
	return no
}

func read(text []byte, into any) {
	if err := json.Unmarshal(text, into); err != nil {
		log.Fatal(err)
	}
}
