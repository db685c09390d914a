package uno.players;

import java.util.*;
import uno.*;
import uno.ColoredCard.Color;

/**
 * A sample player that watches how many cards everybody has left. It plays quietly until
 * somebody is about to go out, and then throws whatever hurts the most.
 */
public class SampleBlockerPlayer implements Player
{
	private int[] handSizes = new int[0];
	private List<Card> lastHand = new ArrayList<Card>();
	private Color avoid;

	/**
	 * Sorts the legal cards into attacks and quiet moves, then picks from the right pile.
	 * @param top the face-up card
	 * @param hand my cards
	 * @param color the color in force
	 * @return where the chosen card is in my hand, or -1
	 */
	public int makeChoice(Card top, List<Card> hand, Color color)
	{
		lastHand = hand;
		Deque<Integer> attacks = new ArrayDeque<Integer>();
		Deque<Integer> quiet = new ArrayDeque<Integer>();
		int wildAt = -1;
		int fourAt = -1;
		for (int pos = hand.size() - 1; pos >= 0; pos--)
		{
			String name = hand.get(pos).getName();
			if (name.equals("Wild"))
			{
				wildAt = pos;
			}
			else if (name.equals("Wild Draw Four"))
			{
				fourAt = pos;
			}
			else if (name.startsWith(color.getName()) || symbol(name).equals(symbol(top.getName())))
			{
				if (name.endsWith("Draw Two"))
				{
					attacks.addFirst(pos);
				}
				else if (hand.get(pos) instanceof ActionCard)
				{
					attacks.addLast(pos);
				}
				else
				{
					quiet.add(pos);
				}
			}
		}
		if (!attacks.isEmpty() && (quiet.isEmpty() || inDanger()))
		{
			return attacks.peek();
		}
		if (!quiet.isEmpty())
		{
			return quiet.peek();
		}
		return wildAt >= 0 ? wildAt : fourAt;
	}

	/** The part of a card's name that comes after its color. */
	private String symbol(String name)
	{
		return name.substring(name.indexOf(' ') + 1);
	}

	private boolean inDanger()
	{
		for (int size : handSizes)
		{
			if (size <= 3)
			{
				return true;
			}
		}
		return false;
	}

	/**
	 * Picks a color from my hand, but not the one that was called last if I can help it.
	 * @return the new color
	 */
	public Color pickColor()
	{
		Color answer = Color.GREEN;
		for (Card held : lastHand)
		{
			if (held instanceof ColoredCard)
			{
				answer = ((ColoredCard) held).getColor();
				if (answer != avoid)
				{
					break;
				}
			}
		}
		return answer;
	}

	/** Gives every seat a full hand. */
	public void startGame(int players, int index, Card start)
	{
		handSizes = new int[players];
		Arrays.fill(handSizes, 7);
		avoid = null;
	}

	/** Takes a card off that seat's count. */
	public void playerPlays(int index, Card card)
	{
		handSizes[index]--;
	}

	/** Whoever called this color probably has more of it. */
	public void playerPicks(Color color)
	{
		avoid = color;
	}

	/** Adds a card to that seat's count. */
	public void playerDraws(int index)
	{
		handSizes[index]++;
	}

	public void deckShuffles()
	{
	}
}
