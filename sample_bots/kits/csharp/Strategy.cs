// Your bot. Spades.cs lists what a request holds. Console.WriteLine goes to your bot's log.

namespace Spades;

public class Strategy
{
    /// <summary>Any spade is worth more than any other card.</summary>
    static int Worth(Card card) => card.Rank + (card.Suit == 'S' ? 13 : 0);

    /// <summary>How many tricks will you take? 0 is nil.</summary>
    public int Bid(Request request)
    {
        int aces = request.Hand.Count(card => card.Rank == Card.Ace);
        request.Note = $"aces: {aces}";
        return request.NearestBid(Math.Max(1, aces));
    }

    /// <summary>Which card of request.Legal will you play, or pass to your partner?</summary>
    public Card Play(Request request)
    {
        var cheapestFirst = request.Legal.OrderBy(Worth).ToList();
        if (request.Passing && request.Bids[request.Seat] == Request.Nil)
        {
            return cheapestFirst[^1];
        }
        return cheapestFirst.FirstOrDefault(request.Trick.WouldWin, cheapestFirst[0]);
    }

    /// <summary>Bid nil without seeing your hand? Asked only where the rules allow it.</summary>
    public bool Blind(Request request) => false;

    /// <summary>Keep request.Card, or take the next one unseen? Asked only with two players.</summary>
    public bool Draw(Request request) => request.Card is Card card && Worth(card) >= Card.King;
}
