// Talks to the referee, so that Strategy.java only has to play Spades. No need to edit this.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

public final class Spades {
    public static final int NIL = 0, JACK = 11, QUEEN = 12, KING = 13, ACE = 14;

    public static final class Card {
        private static final String RANKS = "23456789TJQKA";
        private static String aboveAce = ""; // the letters of the spades that house rules put there
        public final int rank; // from 2 to 14. Jokers and high deuces go on from 15.
        public final char suit; // 'C', 'D', 'H' or 'S'

        /** From its spelling: "TH" is the ten of hearts. */
        public Card(String text) {
            suit = text.charAt(1);
            rank = (suit == 'S' ? RANKS + aboveAce : RANKS).lastIndexOf(text.charAt(0)) + 2;
        }

        /** Whether this takes the trick from `best`. Of two identical cards, the later wins. */
        public boolean beats(Card best) {
            return suit == best.suit ? rank >= best.rank : suit == 'S';
        }

        @Override
        public String toString() {
            return "" + (RANKS + aboveAce).charAt(rank - 2) + suit;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Card && other.hashCode() == hashCode();
        }

        @Override
        public int hashCode() {
            return suit * 16 + rank;
        }
    }

    /** The rules in force. null means that an option is off. */
    public static final class Rules {
        public int players, maxHands, nil, bagPenalty, blindNilBehind;
        public Integer target, mercy, doubleNil, bagLimit, blindNil;
        public Double timeLimitS;
        public String failedNilTricks; // "count" or "bags"
        public boolean jokers, tenFor200, breakSpades;
        public String deuces, bidding;
        public Integer minTeamBid, nilPass, blindNilPass;

        private Rules(Json json) {
            players = json.get("players").integer();
            maxHands = json.get("max_hands").integer();
            nil = json.get("nil").integer();
            bagPenalty = json.get("bag_penalty").integer();
            blindNilBehind = json.get("blind_nil_behind").integer();
            target = json.get("target").optional(Json::integer);
            mercy = json.get("mercy").optional(Json::integer);
            doubleNil = json.get("double_nil").optional(Json::integer);
            bagLimit = json.get("bag_limit").optional(Json::integer);
            blindNil = json.get("blind_nil").optional(Json::integer);
            timeLimitS = json.get("time_limit_s").optional(Json::number);
            failedNilTricks = json.get("failed_nil_tricks").word();
            jokers = json.get("jokers").text.equals("true");
            tenFor200 = json.get("ten_for_200").text.equals("true");
            breakSpades = !json.get("break_spades").text.equals("false");
            deuces = json.get("deuces").optional(Json::word);
            bidding = json.get("bidding").optional(Json::word);
            minTeamBid = json.get("min_team_bid").optional(Json::integer);
            nilPass = json.get("nil_pass").optional(Json::integer);
            blindNilPass = json.get("blind_nil_pass").optional(Json::integer);
        }
    }

    public static final class Trick {
        public int leader;
        public List<Card> cards; // in order of play, the leader's first
        public Integer winner; // null until the trick is complete

        private Trick(Json json) {
            leader = json.get("leader").integer();
            cards = json.get("cards").list(Json::card);
            winner = json.get("winner").optional(Json::integer);
        }

        /** The card that is winning so far, or null. */
        public Card best() {
            return cards.stream().reduce((top, card) -> card.beats(top) ? card : top).orElse(null);
        }

        /** Whether `card` beats all that have been played so far. */
        public boolean wouldWin(Card card) {
            return cards.isEmpty() || card.beats(best());
        }
    }

    /** All that your seat may know. What doesn't apply to a decision is empty. */
    public static final class Request {
        public Rules rules;
        public List<Card> legal; // the cards to choose from
        public List<Integer> legalBids; // or else the bids
        public boolean passing; // whether this card goes to your partner, and not to a trick
        public List<Card> passed, received; // to and from your partner, after a nil
        public int seat, team, dealer, handNumber, timeMs, bankMs;
        public Integer partner; // your partner's seat, or null where each plays alone
        public int seed; // use new Random(request.seed), and your games repeat exactly
        public List<Integer> scores, bags; // by team
        public List<Card> hand; // by suit, then by rising rank
        public List<Integer> bids; // by seat; null is not yet made
        public List<Integer> blind; // the seats that bid blind nil
        public List<Integer> taken; // tricks, by seat
        public List<Trick> tricks; // this hand's finished tricks
        public Trick trick; // the one on the table
        public boolean spadesBroken;
        public Card card; // two players: the card on offer in the draw
        public List<Card> discards; // two players: your own
        public String note; // set this, and it shows beside your move in replays

        private Request(Json json, Rules rules) {
            this.rules = rules;
            String type = json.get("type").word();
            passing = type.equals("pass");
            legalBids = type.equals("bid") ? json.get("legal").list(Json::integer) : List.of();
            passed = json.get("passed").list(Json::card);
            received = json.get("received").list(Json::card);
            boolean playing = passing || type.equals("play");
            legal = playing ? json.get("legal").list(Json::card) : List.of();
            seat = json.get("seat").integer();
            dealer = json.get("dealer").integer();
            handNumber = json.get("hand_number").integer();
            timeMs = json.get("time_ms").integer();
            bankMs = json.get("bank_ms").integer();
            seed = json.get("seed").integer();
            scores = json.get("scores").list(Json::integer);
            bags = json.get("bags").list(Json::integer);
            hand = json.get("hand").list(Json::card);
            bids = json.get("bids").list(bid -> bid.optional(Json::integer));
            blind = json.get("blind").list(Json::integer);
            taken = json.get("taken").list(Json::integer);
            tricks = json.get("tricks").list(Trick::new);
            trick = new Trick(json.get("trick"));
            spadesBroken = json.get("spades_broken").text.equals("true");
            card = json.get("card").optional(Json::card);
            discards = json.get("discards").list(Json::card);
            team = seat % scores.size();
            int opposite = (seat + scores.size()) % rules.players;
            partner = opposite == seat ? null : opposite;
        }

        /** House rules allow only some bids. This is nil only if you ask for that, or must. */
        public int nearestBid(int tricks) {
            return legalBids.stream().filter(bid -> bid > 0 || tricks == 0)
                .min((a, b) -> Math.abs(a - tricks) - Math.abs(b - tricks)).orElse(NIL);
        }

        /** Who is winning the trick on the table, or null if you are to lead. */
        public Integer winningSeat() {
            if (trick.cards.isEmpty()) return null;
            return (trick.leader + trick.cards.lastIndexOf(trick.best())) % rules.players;
        }
    }

    /** For tests: the first bid of a four-player game. `hand` is like "4C AC 9H". */
    public static Request bidRequest(String hand) {
        Rules rules = new Rules(new Json("{\"players\":4,\"target\":500,\"max_hands\":100,"
            + "\"nil\":100,\"double_nil\":400,\"failed_nil_tricks\":\"count\","
            + "\"bag_penalty\":100,\"blind_nil_behind\":100}"));
        Request request = new Request(new Json("{\"type\":\"bid\",\"seat\":0,\"dealer\":3,"
            + "\"hand_number\":1,\"scores\":[0,0],\"bags\":[0,0],\"time_ms\":1000,"
            + "\"bank_ms\":5000,\"bids\":[null,null,null,null]}"), rules);
        request.hand = cards(hand);
        for (int bid = 0; bid <= request.hand.size(); bid++) request.legalBids.add(bid);
        request.hand.sort((a, b) -> a.suit == b.suit ? a.rank - b.rank : a.suit - b.suit);
        return request;
    }

    /** For tests: your turn after the cards in `trick`, which seat 0 led. Everyone bid 3. */
    public static Request playRequest(String hand, String trick) {
        Request request = bidRequest(hand);
        List<Card> played = cards(trick);
        request.trick.cards = played;
        request.seat = played.size();
        request.team = request.seat % 2;
        request.partner = (request.seat + 2) % 4;
        request.bids = new ArrayList<>(List.of(3, 3, 3, 3));
        request.taken = new ArrayList<>(List.of(0, 0, 0, 0));
        String suits = played.isEmpty() ? "CDH" : String.valueOf(played.get(0).suit);
        request.legal = new ArrayList<>(request.hand);
        request.legal.removeIf(card -> suits.indexOf(card.suit) < 0);
        if (request.legal.isEmpty()) request.legal.addAll(request.hand);
        return request;
    }

    /** From their spellings, such as "4C AC 9H". */
    public static List<Card> cards(String text) {
        List<Card> cards = new ArrayList<>();
        for (String word : text.split(" ")) {
            if (!word.isEmpty()) cards.add(new Card(word));
        }
        return cards;
    }

    /** The text of one JSON value, taken apart only when asked. What is missing reads as null. */
    private static final class Json {
        static final Json NULL = new Json("null");
        final String text;
        private Map<String, Json> fields;

        Json(String text) {
            this.text = text.trim();
        }

        /** An array's items, or an object's keys and values by turns. */
        List<Json> parts() {
            List<Json> parts = new ArrayList<>();
            if (!text.startsWith("[") && !text.startsWith("{")) return parts;
            int depth = 0, start = 1;
            boolean quoted = false;
            for (int i = 1; i < text.length(); i++) {
                char c = text.charAt(i);
                if (c == '\\') i++;
                else if (c == '"') quoted = !quoted;
                else if (quoted) continue;
                else if (c == '[' || c == '{') depth++;
                else if (depth > 0 && (c == ']' || c == '}')) depth--;
                else if (depth == 0 && ",:]}".indexOf(c) >= 0) {
                    Json part = new Json(text.substring(start, i));
                    if (!part.text.isEmpty()) parts.add(part);
                    start = i + 1;
                }
            }
            return parts;
        }

        Json get(String key) {
            if (fields == null) {
                fields = new HashMap<>();
                List<Json> parts = parts();
                for (int i = 1; i < parts.size(); i += 2) {
                    fields.put(parts.get(i - 1).word(), parts.get(i));
                }
            }
            return fields.getOrDefault(key, NULL);
        }

        <T> List<T> list(Function<Json, T> read) {
            List<T> items = new ArrayList<>();
            for (Json part : parts()) items.add(read.apply(part));
            return items;
        }

        <T> T optional(Function<Json, T> read) {
            return text.equals("null") ? null : read.apply(this);
        }

        double number() {
            return text.equals("null") ? 0 : Double.parseDouble(text);
        }

        int integer() {
            return (int) number();
        }

        /** The protocol's own strings never need unescaping. */
        String word() {
            return text.substring(1, text.length() - 1);
        }

        Card card() {
            return new Card(word());
        }
    }

    private static String quote(Object value) {
        StringBuilder json = new StringBuilder("\"");
        String.valueOf(value).codePoints().limit(200).forEach(c -> {
            if (c < ' ' || c == '"' || c == '\\') json.append(String.format("\\u%04x", c));
            else json.appendCodePoint(c);
        });
        return json.append('"').toString();
    }

    /** The reply's fields after `id`. */
    private static String answer(Json message, Rules rules, Strategy strategy) {
        String type = message.get("type").word();
        if (!List.of("bid", "play", "pass", "blind", "draw").contains(type)) {
            return "\"move\":" + message.get("legal").parts().get(0).text;
        }
        Request request = new Request(message, rules);
        String move;
        if (type.equals("bid")) move = String.valueOf(strategy.bid(request));
        else if (request.passing || type.equals("play")) move = quote(strategy.play(request));
        else if (type.equals("blind")) move = quote(strategy.blind(request) ? "blind_nil" : "look");
        else move = quote(strategy.draw(request) ? "keep" : "discard");
        String note = request.note == null ? "" : ",\"note\":" + quote(request.note);
        return "\"move\":" + move + note;
    }

    public static void main(String[] args) throws IOException {
        // Replies get standard output to themselves, and System.out goes to the log.
        PrintStream replies = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        System.setOut(System.err);

        Strategy strategy = new Strategy();
        Rules rules = null;
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            Json message = new Json(line);
            if (message.get("legal") != Json.NULL) {
                String id = message.get("id").text;
                replies.print("{\"id\":" + id + "," + answer(message, rules, strategy) + "}\n");
            } else if (message.get("type").word().equals("game_start")) {
                rules = new Rules(message.get("rules"));
                String deck = String.join("", message.get("deck").list(Json::word));
                Card.aboveAce = deck.replaceFirst(".*AS", "").replace("S", "");
            }
        }
        System.exit(0); // even if the strategy left a thread running
    }
}
