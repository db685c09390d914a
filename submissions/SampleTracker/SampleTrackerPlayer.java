package uno.players;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

import uno.*;
import uno.ColoredCard.Color;

/**
 * A sample player that remembers which color made each seat draw, and leads those colors.
 * Its mistake: it has room for only six seats.
 */
public class SampleTrackerPlayer implements Player {
   private static final int MAX_SEATS = 6;

   private Color[] stuckOn = new Color[MAX_SEATS];
   private Color showing = Color.RED;

   /**
    * Prefers the color that the most seats are stuck on.
    *
    * @param top the last card played
    * @param hand our cards
    * @param color the color being followed
    */
   public int makeChoice(Card top, List<Card> hand, Color color) {
      Optional<Integer> normal = IntStream.range(0, hand.size()).boxed()
            .filter(i -> hand.get(i) instanceof ColoredCard)
            .filter(i -> ((ColoredCard) hand.get(i)).getColor() == color || twins(hand.get(i), top))
            .max(Comparator.comparingInt(i -> victims(((ColoredCard) hand.get(i)).getColor())));
      return normal.or(() -> find(hand, WildCard.class))
            .or(() -> find(hand, WildDrawFourCard.class))
            .orElse(-1);
   }

   /** Finds the first card of exactly this class. */
   private Optional<Integer> find(List<Card> hand, Class<?> type) {
      return IntStream.range(0, hand.size()).boxed().filter(i -> hand.get(i).getClass() == type).findFirst();
   }

   /** Whether two cards differ in nothing but color. */
   private boolean twins(Card one, Card two) {
      if (one.getClass() != two.getClass()) {
         return false;
      }
      return !(one instanceof NumberedCard) || ((NumberedCard) one).getNumber() == ((NumberedCard) two).getNumber();
   }

   /** Counts the seats that last drew on this color. */
   private int victims(Color color) {
      return (int) IntStream.range(0, MAX_SEATS).filter(seat -> stuckOn[seat] == color).count();
   }

   /** Calls the color that the most seats are stuck on. */
   public Color pickColor() {
      return List.of(Color.values()).stream().max(Comparator.comparingInt(this::victims)).get();
   }

   /** Wipes the notes from the previous game. */
   public void startGame(int players, int index, Card start) {
      stuckOn = new Color[MAX_SEATS];
      playerPlays(index, start);
   }

   /** Keeps up with the color on the pile. */
   public void playerPlays(int index, Card card) {
      if (card instanceof ColoredCard) {
         showing = ((ColoredCard) card).getColor();
      }
   }

   /** Keeps up with a called color. */
   public void playerPicks(Color color) {
      showing = color;
   }

   /** A seat that draws probably lacks the color that is showing. */
   public void playerDraws(int index) {
      stuckOn[index] = showing;
   }

   public void deckShuffles() {
   }
}
