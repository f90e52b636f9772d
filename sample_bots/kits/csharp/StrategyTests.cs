// Tests of your strategy. README.md has the command that runs them.

namespace Spades;

public static class StrategyTests
{
    static void BidsItsAces()
    {
        var request = Request.ForBid("2C 5C 9C AC 3D 7D AD 4H 6H 8H 2S 3S 4S");
        AssertEqual(2, new Strategy().Bid(request));
    }

    static void WinsAsCheaplyAsItCan()
    {
        var request = Request.ForPlay("2H JH KH AS", "9H");
        AssertEqual(Card.Parse("JH"), new Strategy().Play(request));
    }

    static void AssertEqual<T>(T expected, T actual)
    {
        if (!Equals(expected, actual))
        {
            throw new Exception($"Assertion failed: expected {expected}, but got {actual}");
        }
    }

    public static void Run()
    {
        BidsItsAces();
        WinsAsCheaplyAsItCan();
        Console.WriteLine("ok");
    }
}
