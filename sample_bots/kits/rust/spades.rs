//! Talks to the referee, so that strategy.rs only has to play Spades. No need to edit this.
#![allow(dead_code)] // a strategy need not use all that it is offered

mod strategy;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, Write};
use std::sync::RwLock;

pub const NIL: usize = 0;
pub const JACK: u8 = 11;
pub const QUEEN: u8 = 12;
pub const KING: u8 = 13;
pub const ACE: u8 = 14;
const RANKS: &str = "23456789TJQKA";
/// Those are followed by the letters of the spades that house rules put above the ace.
static ABOVE_ACE: RwLock<String> = RwLock::new(String::new());

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Card {
    pub rank: u8,   // from 2 to 14. Jokers and high deuces go on from 15.
    pub suit: char, // 'C', 'D', 'H' or 'S'
}

impl Card {
    /// Whether this takes the trick from `best`. Of two identical cards, the later wins.
    pub fn beats(self, best: Card) -> bool {
        if self.suit == best.suit {
            self.rank >= best.rank
        } else {
            self.suit == 'S'
        }
    }
}

impl fmt::Display for Card {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let rank = match RANKS.as_bytes().get(self.rank as usize - 2) {
            Some(&letter) => letter as char,
            None => ABOVE_ACE.read().unwrap().as_bytes()[(self.rank - ACE - 1) as usize] as char,
        };
        write!(out, "{}{}", rank, self.suit)
    }
}

/// The rules in force. None means that an option is off.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub players: usize,
    pub target: Option<i32>,
    pub max_hands: usize,
    pub time_limit_s: Option<f64>,
    pub mercy: Option<i32>,
    pub nil: i32,
    pub double_nil: Option<i32>,
    pub failed_nil_tricks: String, // "count" or "bags"
    pub bag_limit: Option<usize>,
    pub bag_penalty: i32,
    pub blind_nil: Option<i32>,
    pub blind_nil_behind: i32,
    pub jokers: bool,
    pub deuces: Option<String>, // "spades" or "both"
    pub bidding: String,        // "free", "mirror", "whiz" or "suicide"
    pub min_team_bid: Option<usize>,
    pub ten_for_200: bool,
    pub nil_pass: Option<usize>,
    pub blind_nil_pass: Option<usize>,
    pub break_spades: bool,
}

#[derive(Clone, Debug)]
pub struct Trick {
    pub leader: usize,
    pub cards: Vec<Card>,      // in order of play, the leader's first
    pub winner: Option<usize>, // None until the trick is complete
}

impl Trick {
    /// The card that is winning so far.
    pub fn best(&self) -> Option<Card> {
        let cards = self.cards.iter().copied();
        cards.reduce(|best, card| if card.beats(best) { card } else { best })
    }

    /// Whether `card` beats all that have been played so far.
    pub fn would_win(&self, card: Card) -> bool {
        self.best().map_or(true, |best| card.beats(best))
    }
}

/// All that your seat may know. What doesn't apply to a decision is empty.
#[derive(Clone, Debug)]
pub struct Request {
    pub rules: Rules,
    pub legal: Vec<Card>, // the cards to choose from
    pub legal_bids: Vec<usize>, // or else the bids
    pub passing: bool,    // whether this card goes to your partner, and not to a trick
    pub passed: Vec<Card>, // to your partner, after a nil
    pub received: Vec<Card>, // from your partner
    pub seat: usize,
    pub dealer: usize,
    pub hand_number: usize,
    pub scores: Vec<i32>, // by team
    pub bags: Vec<usize>, // by team
    pub seed: u32,        // take your dice from this, and your games repeat exactly
    pub time_ms: u64,
    pub bank_ms: u64,
    pub hand: Vec<Card>,          // by suit, then by rising rank
    pub bids: Vec<Option<usize>>, // by seat; None is not yet made
    pub blind: Vec<usize>,        // the seats that bid blind nil
    pub taken: Vec<usize>,        // tricks, by seat
    pub tricks: Vec<Trick>,       // this hand's finished tricks
    pub trick: Trick,             // the one on the table
    pub spades_broken: bool,
    pub card: Option<Card>,  // two players: the card on offer in the draw
    pub discards: Vec<Card>, // two players: your own
    note: RefCell<String>,
}

impl Request {
    pub fn team(&self) -> usize {
        self.seat % self.scores.len()
    }

    /// Your partner's seat, or None where each plays alone.
    pub fn partner(&self) -> Option<usize> {
        Some((self.seat + self.scores.len()) % self.rules.players).filter(|&seat| seat != self.seat)
    }

    /// Who is winning the trick on the table, or None if you are to lead.
    pub fn winning_seat(&self) -> Option<usize> {
        let best = self.trick.best()?;
        let place = self.trick.cards.iter().rposition(|&card| card == best)?;
        Some((self.trick.leader + place) % self.rules.players)
    }

    /// House rules allow only some bids. This is nil only if you ask for that, or must.
    pub fn nearest_bid(&self, tricks: usize) -> usize {
        let bids = self.legal_bids.iter().copied().filter(|&bid| bid > 0 || tricks == 0);
        bids.min_by_key(|&bid| bid.max(tricks) - bid.min(tricks)).unwrap_or(NIL)
    }

    /// Shows `text` beside this move in replays.
    pub fn note(&self, text: impl ToString) {
        self.note.replace(text.to_string());
    }
}

/// From their spellings, such as "4C AC 9H".
pub fn cards(text: &str) -> Vec<Card> {
    let read = |word| Json(word).card().expect("a card is spelt like TH");
    text.split_whitespace().map(read).collect()
}

/// For tests: the first bid of a four-player game. `hand` is like "4C AC 9H".
pub fn bid_request(hand: &str) -> Request {
    let rules = r#"{"players":4,"target":500,"max_hands":100,"nil":100,"double_nil":400,
        "failed_nil_tricks":"count","bag_penalty":100,"blind_nil_behind":100}"#;
    let message = r#"{"seat":0,"dealer":3,"hand_number":1,"scores":[0,0],"bags":[0,0],
        "time_ms":1000,"bank_ms":5000,"bids":[null,null,null,null]}"#;
    let mut request = read_request(Json(message), &read_rules(Json(rules)));
    request.hand = cards(hand);
    request.legal_bids = (0..=request.hand.len()).collect();
    request.hand.sort_by_key(|card| (card.suit, card.rank));
    request
}

/// For tests: your turn after the cards in `trick`, which seat 0 led. Everyone bid 3.
pub fn play_request(hand: &str, trick: &str) -> Request {
    let mut request = bid_request(hand);
    request.trick.cards = cards(trick);
    request.seat = request.trick.cards.len();
    request.bids = vec![Some(3); 4];
    request.taken = vec![0; 4];
    let led = request.trick.cards.first().map(|card| card.suit);
    let fits = |card: &Card| led.map_or(card.suit != 'S', |suit| card.suit == suit);
    request.legal = request.hand.clone();
    if request.hand.iter().any(fits) {
        request.legal.retain(fits);
    }
    request
}

/// The text of one JSON value, taken apart only when asked. What is missing reads as null.
#[derive(Clone, Copy)]
struct Json<'a>(&'a str);

impl<'a> Json<'a> {
    /// An array's items, or an object's keys and values by turns.
    fn parts(self) -> Vec<Json<'a>> {
        let mut parts = Vec::new();
        let (mut depth, mut start, mut quoted, mut escaped) = (0, 1, false, false);
        for (i, byte) in self.0.bytes().enumerate() {
            match byte {
                _ if escaped => escaped = false,
                b'\\' => escaped = true,
                b'"' => quoted = !quoted,
                _ if quoted => {}
                b'[' | b'{' => depth += 1,
                b']' | b'}' if depth > 1 => depth -= 1,
                b',' | b':' | b']' | b'}' if depth == 1 => {
                    parts.push(Json(self.0[start..i].trim()));
                    start = i + 1;
                }
                _ => {}
            }
        }
        parts.retain(|part| !part.0.is_empty());
        parts
    }

    /// A function that looks up this object's fields.
    fn fields(self) -> impl Fn(&str) -> Json<'a> {
        let parts = self.parts();
        move |name| {
            let pair = parts.chunks_exact(2).find(|pair| pair[0].word() == name);
            pair.map_or(Json("null"), |pair| pair[1])
        }
    }

    fn list<T>(self, read: impl Fn(Json<'a>) -> T) -> Vec<T> {
        self.parts().into_iter().map(read).collect()
    }

    fn optional<T: std::str::FromStr>(self) -> Option<T> {
        self.0.parse().ok()
    }

    fn number<T: std::str::FromStr + Default>(self) -> T {
        self.optional().unwrap_or_default()
    }

    /// The protocol's own strings never need unescaping.
    fn word(self) -> &'a str {
        self.0.trim_matches('"')
    }

    fn card(self) -> Option<Card> {
        let mut letters = self.word().chars();
        let (letter, suit) = (letters.next()?, letters.next()?);
        let rank = match ABOVE_ACE.read().unwrap().find(letter) {
            Some(place) if suit == 'S' => ACE + 1 + place as u8,
            _ => RANKS.find(letter)? as u8 + 2,
        };
        Some(Card { rank, suit }).filter(|_| "CDHS".contains(suit))
    }

    fn cards(self) -> Vec<Card> {
        self.parts().into_iter().filter_map(Json::card).collect()
    }
}

fn read_rules(json: Json) -> Rules {
    let get = json.fields();
    Rules {
        players: get("players").number(),
        target: get("target").optional(),
        max_hands: get("max_hands").number(),
        time_limit_s: get("time_limit_s").optional(),
        mercy: get("mercy").optional(),
        nil: get("nil").number(),
        double_nil: get("double_nil").optional(),
        failed_nil_tricks: get("failed_nil_tricks").word().to_string(),
        bag_limit: get("bag_limit").optional(),
        bag_penalty: get("bag_penalty").number(),
        blind_nil: get("blind_nil").optional(),
        blind_nil_behind: get("blind_nil_behind").number(),
        jokers: get("jokers").0 == "true",
        deuces: Some(get("deuces").word().to_string()).filter(|word| word != "null"),
        bidding: get("bidding").word().replace("null", "free"),
        min_team_bid: get("min_team_bid").optional(),
        ten_for_200: get("ten_for_200").0 == "true",
        nil_pass: get("nil_pass").optional(),
        blind_nil_pass: get("blind_nil_pass").optional(),
        break_spades: get("break_spades").0 != "false",
    }
}

fn read_trick(json: Json) -> Trick {
    let get = json.fields();
    Trick {
        leader: get("leader").number(),
        cards: get("cards").cards(),
        winner: get("winner").optional(),
    }
}

fn read_request(json: Json, rules: &Rules) -> Request {
    let get = json.fields();
    Request {
        rules: rules.clone(),
        legal: get("legal").cards(),
        legal_bids: get("legal").parts().into_iter().filter_map(Json::optional).collect(),
        passing: get("type").word() == "pass",
        passed: get("passed").cards(),
        received: get("received").cards(),
        seat: get("seat").number(),
        dealer: get("dealer").number(),
        hand_number: get("hand_number").number(),
        scores: get("scores").list(Json::number),
        bags: get("bags").list(Json::number),
        seed: get("seed").number(),
        time_ms: get("time_ms").number(),
        bank_ms: get("bank_ms").number(),
        hand: get("hand").cards(),
        bids: get("bids").list(Json::optional),
        blind: get("blind").list(Json::number),
        taken: get("taken").list(Json::number),
        tricks: get("tricks").list(read_trick),
        trick: read_trick(get("trick")),
        spades_broken: get("spades_broken").0 == "true",
        card: get("card").card(),
        discards: get("discards").cards(),
        note: RefCell::default(),
    }
}

fn quote(text: &str) -> String {
    let escape = |c: char| match c {
        '\0'..='\x1f' | '"' | '\\' => format!("\\u{:04x}", c as u32),
        _ => c.to_string(),
    };
    let escaped: String = text.chars().take(200).map(escape).collect();
    format!("\"{}\"", escaped)
}

/// The reply's fields after `id`.
fn answer(message: Json, rules: &Rules) -> String {
    let get = message.fields();
    let request = read_request(message, rules);
    let choice = match get("type").word() {
        "bid" => strategy::bid(&request).to_string(),
        "play" | "pass" => quote(&strategy::play(&request).to_string()),
        "blind" if strategy::blind(&request) => quote("blind_nil"),
        "blind" => quote("look"),
        "draw" if strategy::draw(&request) => quote("keep"),
        "draw" => quote("discard"),
        _ => get("legal").parts()[0].0.to_string(),
    };
    match request.note.take().as_str() {
        "" => format!("\"move\":{}", choice),
        note => format!("\"move\":{},\"note\":{}", choice, quote(note)),
    }
}

/// Gives standard output to the replies, and sends println! to the log.
#[cfg(unix)]
fn take_output() -> File {
    use std::os::unix::io::FromRawFd;
    extern "C" {
        fn dup(fd: i32) -> i32;
        fn dup2(from: i32, to: i32) -> i32;
    }
    // SAFETY: nothing else owns the new descriptor, and 1 stays open.
    unsafe {
        let replies = File::from_raw_fd(dup(1));
        dup2(2, 1);
        replies
    }
}

#[cfg(windows)]
fn take_output() -> File {
    use std::os::windows::io::{AsRawHandle, FromRawHandle, RawHandle};
    const STD_OUTPUT_HANDLE: i32 = -11;
    extern "system" {
        fn SetStdHandle(which: i32, handle: RawHandle) -> i32;
    }
    // SAFETY: once it is no longer standard output, nothing else uses the handle.
    unsafe {
        let replies = File::from_raw_handle(io::stdout().as_raw_handle());
        SetStdHandle(STD_OUTPUT_HANDLE, io::stderr().as_raw_handle());
        replies
    }
}

fn main() -> io::Result<()> {
    let mut replies = take_output();
    let mut rules = Rules::default();
    for line in io::stdin().lock().lines() {
        let line = line?;
        let message = Json(line.trim());
        let get = message.fields();
        if get("legal").0 != "null" {
            let reply = format!("{{\"id\":{},{}}}\n", get("id").0, answer(message, &rules));
            replies.write_all(reply.as_bytes())?;
        } else if get("type").word() == "game_start" {
            rules = read_rules(get("rules"));
            let deck = get("deck").list(Json::word);
            let above_ace = deck.iter().skip_while(|&&card| card != "AS").skip(1);
            *ABOVE_ACE.write().unwrap() = above_ace.map(|card| &card[..1]).collect();
        }
    }
    Ok(())
}
