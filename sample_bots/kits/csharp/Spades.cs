// What a request holds, and a few helpers. No need to edit this.

using System.Text.Json.Serialization;

namespace Spades;

/// <param name="Rank">From 2 to 14. Jokers and high deuces go on from 15.</param>
/// <param name="Suit">'C', 'D', 'H' or 'S'.</param>
public readonly record struct Card(int Rank, char Suit)
{
    public const int Jack = 11, Queen = 12, King = 13, Ace = 14;
    const string Ranks = "23456789TJQKA";

    /// <summary>The letters of the spades that house rules put above the ace.</summary>
    internal static string AboveAce { get; set; } = "";

    /// <summary>Reads a spelling: "TH" is the ten of hearts.</summary>
    public static Card Parse(string text) =>
        new((text[1] == 'S' ? Ranks + AboveAce : Ranks).LastIndexOf(text[0]) + 2, text[1]);

    /// <summary>Reads spellings such as "4C AC 9H".</summary>
    public static List<Card> ParseAll(string text) =>
        [.. text.Split(' ', StringSplitOptions.RemoveEmptyEntries).Select(Parse)];

    /// <summary>Whether this takes the trick from best. Of two identical cards, the later wins.</summary>
    public bool Beats(Card best) => Suit == best.Suit ? Rank >= best.Rank : Suit == 'S';

    public override string ToString() => $"{(Ranks + AboveAce)[Rank - 2]}{Suit}";
}

/// <summary>The rules in force. null means that an option is off.</summary>
public record Rules
{
    public int Players { get; set; } = 4;
    public int? Target { get; set; } = 500;
    public int MaxHands { get; set; } = 100;
    public double? TimeLimitS { get; set; }
    public int? Mercy { get; set; }
    public int Nil { get; set; } = 100;
    public int? DoubleNil { get; set; } = 400;
    public string FailedNilTricks { get; set; } = "count"; // or "bags"
    public int? BagLimit { get; set; }
    public int BagPenalty { get; set; } = 100;
    public int? BlindNil { get; set; }
    public int BlindNilBehind { get; set; } = 100;
    public bool Jokers { get; set; }
    public string? Deuces { get; set; }
    public string Bidding { get; set; } = "free";
    public int? MinTeamBid { get; set; }
    [JsonPropertyName("ten_for_200")] public bool TenFor200 { get; set; }
    public int? NilPass { get; set; }
    public int? BlindNilPass { get; set; }
    public bool BreakSpades { get; set; } = true;
}

public class Trick
{
    public int Leader { get; set; }
    public List<Card> Cards { get; set; } = []; // in order of play, the leader's first
    public int? Winner { get; set; } // null until the trick is complete

    /// <summary>The card that is winning so far, or null.</summary>
    public Card? Best =>
        Cards.Count == 0 ? null : Cards.Aggregate((best, card) => card.Beats(best) ? card : best);

    /// <summary>Whether the card beats all that have been played so far.</summary>
    public bool WouldWin(Card card) => Best is not Card best || card.Beats(best);
}

/// <summary>All that your seat may know. What doesn't apply to a decision is empty.</summary>
public class Request
{
    public const int Nil = 0;

    public Rules Rules { get; set; } = new();
    [JsonIgnore] public List<Card> Legal { get; set; } = []; // the cards to choose from
    public List<int> LegalBids { get; set; } = []; // or else the bids
    public bool Passing { get; set; } // whether this card goes to your partner, and not to a trick
    public List<Card> Passed { get; set; } = []; // to your partner, after a nil
    public List<Card> Received { get; set; } = []; // from your partner
    public int Seat { get; set; }
    public int Dealer { get; set; }
    public int HandNumber { get; set; }
    public int TimeMs { get; set; }
    public int BankMs { get; set; }
    public int Seed { get; set; } // use new Random(request.Seed), and your games repeat exactly
    public List<int> Scores { get; set; } = []; // by team
    public List<int> Bags { get; set; } = []; // by team
    public List<Card> Hand { get; set; } = []; // by suit, then by rising rank
    public List<int?> Bids { get; set; } = []; // by seat; null is not yet made
    public List<int> Blind { get; set; } = []; // the seats that bid blind nil
    public List<int> Taken { get; set; } = []; // tricks, by seat
    public List<Trick> Tricks { get; set; } = []; // this hand's finished tricks
    public Trick Trick { get; set; } = new(); // the one on the table
    public bool SpadesBroken { get; set; }
    public Card? Card { get; set; } // two players: the card on offer in the draw
    public List<Card> Discards { get; set; } = []; // two players: your own
    public string? Note { get; set; } // set this, and it shows beside your move in replays

    public int Team => Seat % Scores.Count;

    /// <summary>Your partner's seat, or null where each plays alone.</summary>
    public int? Partner => Scores.Count == Rules.Players ? null : (Seat + Scores.Count) % Rules.Players;

    /// <summary>Who is winning the trick on the table, or null if you are to lead.</summary>
    public int? WinningSeat =>
        Trick.Best is Card best ? (Trick.Leader + Trick.Cards.LastIndexOf(best)) % Rules.Players : null;

    /// <summary>House rules allow only some bids. This is nil only if you ask for that, or must.</summary>
    public int NearestBid(int tricks) => LegalBids
        .Where(bid => bid != Nil || tricks == Nil)
        .DefaultIfEmpty(Nil)
        .MinBy(bid => Math.Abs(bid - tricks));

    /// <summary>For tests: the first bid of a four-player game. The hand is like "4C AC 9H".</summary>
    public static Request ForBid(string hand)
    {
        var cards = Spades.Card.ParseAll(hand);
        return new Request
        {
            Hand = [.. cards.OrderBy(card => card.Suit).ThenBy(card => card.Rank)],
            LegalBids = [.. Enumerable.Range(0, cards.Count + 1)],
            Bids = [null, null, null, null],
            Dealer = 3,
            HandNumber = 1,
            Scores = [0, 0],
            Bags = [0, 0],
            TimeMs = 1000,
            BankMs = 5000,
        };
    }

    /// <summary>For tests: your turn after the cards in trick, which seat 0 led. Everyone bid 3.</summary>
    public static Request ForPlay(string hand, string trick = "")
    {
        var request = ForBid(hand);
        var played = request.Trick.Cards = Spades.Card.ParseAll(trick);
        request.Seat = played.Count;
        request.LegalBids = [];
        request.Bids = [3, 3, 3, 3];
        request.Taken = [0, 0, 0, 0];
        string suits = played.Count == 0 ? "CDH" : $"{played[0].Suit}";
        var following = request.Hand.FindAll(card => suits.Contains(card.Suit));
        request.Legal = following.Count > 0 ? following : [.. request.Hand];
        return request;
    }
}
