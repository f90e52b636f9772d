// Tests of your strategy. README.md has the command that runs them.

public class StrategyTest {
    static void bidsItsAces() {
        var request = Spades.bidRequest("2C 5C 9C AC 3D 7D AD 4H 6H 8H 2S 3S 4S");
        assertEquals(2, new Strategy().bid(request));
    }

    static void winsAsCheaplyAsItCan() {
        var request = Spades.playRequest("2H JH KH AS", "9H");
        assertEquals(new Spades.Card("JH"), new Strategy().play(request));
    }

    static void assertEquals(Object expected, Object actual) {
        if (!expected.equals(actual)) {
            throw new AssertionError("expected " + expected + ", but got " + actual);
        }
    }

    public static void main(String[] args) {
        bidsItsAces();
        winsAsCheaplyAsItCan();
        System.out.println("ok");
    }
}
