// What strategy.cpp is given, and what it must provide. No need to edit this.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <optional>
#include <ostream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace spades {

inline constexpr int nil = 0, jack = 11, queen = 12, king = 13, ace = 14;

enum class Suit : char { clubs = 'C', diamonds = 'D', hearts = 'H', spades = 'S' };

struct Card {
    static constexpr std::string_view ranks = "23456789TJQKA", suits = "CDHS";

    // Those, and then the letters of the spades that house rules put above the ace.
    static inline std::string spade_ranks{ranks};

    int rank = 2;  // from 2 to 14. Jokers and high deuces go on from 15.
    Suit suit = Suit::clubs;

    // From its spelling: "TH" is the ten of hearts.
    static Card parse(std::string_view text) {
        const bool is_spade = text.size() == 2 && text[1] == 'S';
        const std::string_view letters = is_spade ? std::string_view(spade_ranks) : ranks;
        if (text.size() != 2 || letters.find(text[0]) == text.npos ||
            suits.find(text[1]) == text.npos)
            throw std::invalid_argument("not a card: " + std::string(text));
        return {static_cast<int>(letters.rfind(text[0])) + 2, static_cast<Suit>(text[1])};
    }

    std::string text() const { return {spade_ranks.at(rank - 2), static_cast<char>(suit)}; }

    // Whether this takes the trick from `best`. Of two identical cards, the later wins.
    bool beats(Card best) const {
        return suit == best.suit ? rank >= best.rank : suit == Suit::spades;
    }

    friend bool operator==(Card a, Card b) { return a.rank == b.rank && a.suit == b.suit; }
    friend bool operator!=(Card a, Card b) { return !(a == b); }
    // The order of a hand: by suit, then by rising rank.
    friend bool operator<(Card a, Card b) {
        return a.suit == b.suit ? a.rank < b.rank : a.suit < b.suit;
    }
    friend std::ostream& operator<<(std::ostream& out, Card card) { return out << card.text(); }
};

// The rules in force. An empty optional means that an option is off.
struct Rules {
    int players = 4, max_hands = 100, nil = 100, bag_penalty = 100, blind_nil_behind = 100;
    std::optional<int> target, mercy, double_nil, bag_limit, blind_nil;
    std::optional<double> time_limit_s;
    std::string failed_nil_tricks = "count";  // or "bags"
    bool jokers = false, ten_for_200 = false, break_spades = true;
    std::optional<std::string> deuces;
    std::string bidding = "free";
    std::optional<int> min_team_bid, nil_pass, blind_nil_pass;
};

struct Trick {
    int leader = 0;
    std::vector<Card> cards;    // in order of play, the leader's first
    std::optional<int> winner;  // empty until the trick is complete

    // The card that is winning so far.
    std::optional<Card> best() const {
        std::optional<Card> top;
        for (Card card : cards)
            if (!top || card.beats(*top)) top = card;
        return top;
    }

    // Whether `card` beats all that have been played so far.
    bool would_win(Card card) const {
        const auto top = best();
        return !top || card.beats(*top);
    }
};

// All that your seat may know. What doesn't apply to a decision is empty.
struct Request {
    Rules rules;
    std::vector<Card> legal;  // the cards to choose from
    std::vector<int> legal_bids;  // or else the bids
    bool passing = false;         // whether this card goes to your partner, and not to a trick
    std::vector<Card> passed, received;  // to and from your partner, after a nil
    int seat = 0, dealer = 3, hand_number = 1, time_ms = 1000, bank_ms = 5000;
    unsigned seed = 0;  // use std::mt19937(request.seed), and your games repeat exactly
    std::vector<int> scores{0, 0}, bags{0, 0};  // by team
    std::vector<Card> hand;                     // by suit, then by rising rank
    std::vector<std::optional<int>> bids;       // by seat; empty is not yet made
    std::vector<int> blind;                     // the seats that bid blind nil
    std::vector<int> taken;                     // tricks, by seat
    std::vector<Trick> tricks;                  // this hand's finished tricks
    Trick trick;                                // the one on the table
    bool spades_broken = false;
    std::optional<Card> card;    // two players: the card on offer in the draw
    std::vector<Card> discards;  // two players: your own
    mutable std::string note;    // set this, and it shows beside your move in replays

    int teams() const { return static_cast<int>(scores.size()); }
    int team() const { return seat % teams(); }

    // House rules allow only some bids. This is nil only if you ask for that, or must.
    int nearest_bid(int tricks) const {
        std::optional<int> best;
        for (int bid : legal_bids)
            if ((bid || !tricks) && (!best || std::abs(bid - tricks) < std::abs(*best - tricks)))
                best = bid;
        return best.value_or(nil);
    }

    // Your partner's seat, or nothing where each plays alone.
    std::optional<int> partner() const {
        const int opposite = (seat + teams()) % rules.players;
        return opposite == seat ? std::nullopt : std::optional(opposite);
    }

    // Who is winning the trick on the table, or nothing if you are to lead.
    std::optional<int> winning_seat() const {
        const auto best = trick.best();
        if (!best) return std::nullopt;
        const auto last = std::find(trick.cards.rbegin(), trick.cards.rend(), *best);
        const int place = static_cast<int>(trick.cards.rend() - last) - 1;
        return (trick.leader + place) % rules.players;
    }
};

// From their spellings, such as "4C AC 9H".
inline std::vector<Card> parse_cards(std::string_view text) {
    std::vector<Card> cards;
    for (auto start = text.find_first_not_of(' '); start != text.npos;) {
        const auto end = text.find(' ', start);
        cards.push_back(Card::parse(text.substr(start, end - start)));
        start = text.find_first_not_of(' ', end);
    }
    return cards;
}

// For tests: the first bid of a four-player game. `hand` is like "4C AC 9H".
inline Request bid_request(std::string_view hand) {
    Request request;
    request.rules.target = 500;
    request.rules.double_nil = 400;
    request.bids.resize(4);
    request.hand = parse_cards(hand);
    std::sort(request.hand.begin(), request.hand.end());
    for (int bid = 0; bid <= static_cast<int>(request.hand.size()); bid++)
        request.legal_bids.push_back(bid);
    return request;
}

// For tests: your turn after the cards in `trick`, which seat 0 led. Everyone bid 3.
inline Request play_request(std::string_view hand, std::string_view trick = "") {
    Request request = bid_request(hand);
    const auto played = parse_cards(trick);
    request.trick.cards = played;
    request.seat = static_cast<int>(played.size());
    request.bids.assign(4, 3);
    request.taken.assign(4, 0);
    const auto fits = [&](Card card) {
        return played.empty() ? card.suit != Suit::spades : card.suit == played.front().suit;
    };
    std::copy_if(request.hand.begin(), request.hand.end(), std::back_inserter(request.legal), fits);
    if (request.legal.empty()) request.legal = request.hand;
    return request;
}

}  // namespace spades

// Yours, in strategy.cpp.
int bid(const spades::Request& request);
spades::Card play(const spades::Request& request);
bool blind(const spades::Request& request);
bool draw(const spades::Request& request);
