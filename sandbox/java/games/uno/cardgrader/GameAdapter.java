package cardgrader;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import uno.ActionCard;
import uno.Card;
import uno.ColoredCard.Color;
import uno.DrawTwoCard;
import uno.NumberedCard;
import uno.Player;
import uno.ReverseCard;
import uno.SkipCard;
import uno.WildCard;
import uno.WildDrawFourCard;

/** Turns the referee's events ({@code grader/games/uno/events.py}) into calls on a player. */
public final class GameAdapter implements Adapter {
    private enum Event { PLAY, ASK, DRAW, DEAL, PICK, ASK_COLOR, SHUFFLE, SIT, START, OPENING_PICK }

    private static final Event[] EVENTS = Event.values();
    private static final int ASK_FORCED = EVENTS.length;
    private static final Color[] COLORS = Color.values();
    private static final List<Card> DECK = new ArrayList<>();

    static {
        for (Color color : COLORS) {
            color.hashCode();
            for (int place = 0; place < 19; place++) {
                DECK.add(new NumberedCard((place + 1) / 2, color));
            }
            Collections.addAll(DECK, new SkipCard(color), new SkipCard(color));
            Collections.addAll(DECK, new ReverseCard(color), new ReverseCard(color));
            Collections.addAll(DECK, new DrawTwoCard(color), new DrawTwoCard(color));
        }
        for (int copy = 0; copy < 8; copy++) {
            DECK.add(copy < 4 ? new WildCard() : new WildDrawFourCard());
        }
        for (ActionCard.Action action : ActionCard.Action.values()) {
            action.hashCode();
        }
        for (Card card : DECK) {
            card.hashCode();
            card.getClass().hashCode();
        }
    }

    private final Lane lane;
    private final Player player;
    private final boolean courseEngine;
    private List<Card> hand;
    private List<Card> view;
    private int seat;
    private int seats;

    public GameAdapter(Lane lane) throws ReflectiveOperationException {
        this.lane = lane;
        this.player = lane.newPlayer(Player.class);
        this.courseEngine = lane.reading.equals("course_engine");
    }

    @Override
    public int play(byte[] events, int from, int to) throws BadAnswer {
        for (int at = from; at < to; at += 3) {
            int first = events[at + 1];
            int second = events[at + 2];
            if (events[at] >= ASK_FORCED) {
                int answer = ask(second, events[at] - ASK_FORCED);
                if (answer != first - 1) {
                    throw new BadAnswer("unexpected", Integer.toString(answer));
                }
                continue;
            }
            Event event = EVENTS[events[at]];
            switch (event) {
                case ASK -> {
                    return ask(second, first);
                }
                case ASK_COLOR -> {
                    lane.calling("pickColor");
                    Color color = player.pickColor();
                    if (color == null) {
                        throw new BadAnswer("bad_color", "null");
                    }
                    return color.ordinal();
                }
                case SIT -> {
                    seat = first;
                    seats = second;
                    hand = new ArrayList<>();
                    view = Collections.unmodifiableList(hand);
                    lane.heard = 0;
                }
                case DEAL -> hand.add(DECK.get(second));
                default -> announce(event, first, second);
            }
        }
        return 0;
    }

    private int ask(int top, int color) {
        lane.calling("makeChoice");
        return player.makeChoice(DECK.get(top), view, COLORS[color]);
    }

    private void announce(Event event, int first, int second) {
        lane.heard++;
        switch (event) {
            case PLAY -> {
                Card card = DECK.get(second);
                if (first == seat) {
                    hand.remove(card);
                }
                lane.calling("playerPlays", first, card);
                player.playerPlays(first, card);
            }
            case DRAW -> {
                if (first == seat) {
                    hand.add(DECK.get(second));
                }
                lane.calling("playerDraws", first);
                player.playerDraws(first);
            }
            case START -> {
                int index = courseEngine ? seat : first;
                lane.calling("startGame", seats, index, DECK.get(second));
                player.startGame(seats, index, DECK.get(second));
            }
            case SHUFFLE -> {
                lane.calling("deckShuffles");
                player.deckShuffles();
            }
            default -> {
                if (event == Event.PICK || !courseEngine) {
                    lane.calling("playerPicks", COLORS[second].getName());
                    player.playerPicks(COLORS[second]);
                }
            }
        }
    }
}
