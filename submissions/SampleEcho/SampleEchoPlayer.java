package uno.players;

import uno.*;
import uno.ColoredCard.Color;
import java.util.*;

/** A sample of a disguised copy: SampleBlockerPlayer with new names, comments, order and layout. */
public class SampleEchoPlayer implements Player {
  private Color banned;
  private List<Card> mine = new ArrayList<Card>();
  private int[] remaining = new int[0];

  /** Sets up the bookkeeping for a round. */
  public void startGame(int n, int first, Card opening) {
    remaining = new int[n];
    Arrays.fill(remaining, 7);
    banned = null;
  }

  /** Notes a draw. */
  public void playerDraws(int who) {
    remaining[who]++;
  }

  /** Notes a discard. */
  public void playerPlays(int who, Card what) {
    remaining[who]--;
  }

  public void deckShuffles() {}

  /** Notes a color call. */
  public void playerPicks(Color called) {
    banned = called;
  }

  /** Chooses the color after a wild. */
  public Color pickColor() {
    Color result = Color.GREEN;
    for (Card c : mine) {
      if (c instanceof ColoredCard) {
        result = ((ColoredCard) c).getColor();
        if (result != banned) {
          break;
        }
      }
    }
    return result;
  }

  // True near the end of the round
  private boolean endgame() {
    for (int left : remaining) {
      if (left <= 3) {
        return true;
      }
    }
    return false;
  }

  /** Our aggressive endgame strategy. */
  public int makeChoice(Card pile, List<Card> cards, Color current) {
    mine = cards;
    Deque<Integer> mean = new ArrayDeque<Integer>();
    Deque<Integer> nice = new ArrayDeque<Integer>();
    int w = -1;
    int w4 = -1;
    // go through the cards backwards
    for (int k = cards.size() - 1; k >= 0; k--) {
      String label = cards.get(k).getName();
      if (label.equals("Wild")) {
        w = k;
      } else if (label.equals("Wild Draw Four")) {
        w4 = k;
      } else if (label.startsWith(current.getName()) || tail(label).equals(tail(pile.getName()))) {
        if (label.endsWith("Draw Two")) {
          mean.addFirst(k);
        } else if (cards.get(k) instanceof ActionCard) {
          mean.addLast(k);
        } else {
          nice.add(k);
        }
      }
    }
    // now decide
    if (!mean.isEmpty() && (nice.isEmpty() || endgame())) {
      return mean.peek();
    }
    if (!nice.isEmpty()) {
      return nice.peek();
    }
    return w >= 0 ? w : w4;
  }

  private String tail(String label) {
    return label.substring(label.indexOf(' ') + 1);
  }
}
