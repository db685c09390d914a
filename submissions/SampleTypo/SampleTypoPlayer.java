package uno.players;

import java.util.List;
import uno.*;
import uno.ColoredCard.Color;

/** A sample player that does not compile: it asks a plain Card for its color. */
public class SampleTypoPlayer implements Player {

    /** Gets rid of wilds first, then follows the color. */
    public int makeChoice(Card top, List<Card> hand, Color color) {
        int found = -1;
        int slot = 0;
        do {
            Card next = hand.get(slot);
            if (next.getName().equals("Wild")) {
                return slot;
            }
            if (found < 0 && next.getColor() == color) {
                found = slot;
            }
            slot++;
        } while (slot < hand.size());
        return found;
    }

    /** Always calls yellow. */
    public Color pickColor() {
        return Color.Yellow;
    }

    public void startGame(int players, int index, Card start) {}

    public void playerPlays(int index, Card card) {}

    public void playerPicks(Color color) {}

    public void playerDraws(int index) {}

    public void deckShuffles() {}
}
