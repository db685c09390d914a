package uno.players;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;
import uno.*;
import uno.ColoredCard.Color;

// A sample player that plays its newest card. Its mistake: it thinks anything goes on a wild.
public class SampleMixupPlayer implements Player {
    int Cards_Played = 0;
    private int score;

    public int makeChoice(Card top, List<Card> hand, Color color) {
        int x = hand.size();
        int temp = 0;
        while (x > 0) {
        x--;
        Card C = hand.get(x);
        if (C instanceof WildDrawFourCard) continue;
        if (C instanceof WildCard || top instanceof WildCard)
            return x;
        String[] a = C.toString().split(" "); String[] b = top.toString().split(" ");
          if (a[0].equals(b[0]) || a[1].equals(b[1]))
          {
              return x;
          }
        }
        for (x = 0; x < hand.size(); x++) {
            if (hand.get(x).toString().length() == 14 && hand.get(x).toString().charAt(0) == 'W' && hand.get(x) instanceof WildCard) {
                return x;
            }
        }
        return -1;
    }

    public Color pickColor() {
        return Color.values()[Cards_Played % 4];
    }

    public void startGame(int players, int index, Card start) {
        // TODO Auto-generated method stub
    }

    public void playerPlays(int index, Card card) {
        Cards_Played++;
    }

    public void playerPicks(Color color) {
        // TODO Auto-generated method stub
    }

    public void playerDraws(int index) {
        // TODO Auto-generated method stub
    }

    public void deckShuffles() {
        // TODO Auto-generated method stub
    }
}
