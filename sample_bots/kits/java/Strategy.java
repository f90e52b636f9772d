// Your bot. Spades.java lists what a request holds. System.out goes to your bot's log.

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

public class Strategy {
    /** Any spade is worth more than any other card. */
    static int worth(Spades.Card card) {
        return card.rank + (card.suit == 'S' ? 13 : 0);
    }

    /** How many tricks will you take? 0 is nil. */
    int bid(Spades.Request request) {
        int aces = 0;
        for (Spades.Card card : request.hand) {
            if (card.rank == Spades.ACE) aces++;
        }
        request.note = "aces: " + aces;
        return request.nearestBid(Math.max(1, aces));
    }

    /** Which card of request.legal will you play, or pass to your partner? */
    Spades.Card play(Spades.Request request) {
        List<Spades.Card> cheapestFirst = new ArrayList<>(request.legal);
        cheapestFirst.sort(Comparator.comparingInt(Strategy::worth));
        if (request.passing && request.bids.get(request.seat) == Spades.NIL) {
            return cheapestFirst.get(cheapestFirst.size() - 1);
        }
        for (Spades.Card card : cheapestFirst) {
            if (request.trick.wouldWin(card)) return card;
        }
        return cheapestFirst.get(0);
    }

    /** Bid nil without seeing your hand? Asked only where the rules allow it. */
    boolean blind(Spades.Request request) {
        return false;
    }

    /** Keep request.card, or take the next one unseen? Asked only in the two-player game. */
    boolean draw(Spades.Request request) {
        return worth(request.card) >= Spades.KING;
    }
}
