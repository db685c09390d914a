"""Explains a Hearts fault: the rule, and the likely mistake."""

from collections.abc import Sequence

from grader.games.base import Advice
from grader.games.explaining import EXCEPTION_RULE
from grader.games.hearts import strategy
from grader.games.hearts.interface import PASS_CALL, PLAY_CALL, robot_name
from grader.results import Fault
from grader.submission import Language

_RULES = {
    "did_not_follow_suit": ("did not follow suit", "A robot that holds the suit led must play it."),
    "led_hearts_unbroken": (
        "led a heart too early",
        "Hearts may not be led until they are broken, unless the hand holds nothing else.",
    ),
    "points_on_first_trick": (
        "played points on the first trick",
        "Under these rules, a heart or the queen of spades may go on the first trick only from a "
        "hand that holds nothing else.",
    ),
    "card_not_in_hand": ("played a card that it does not hold", "Play a card of the hand."),
    "bad_card": ("returned something that is no card", "Return a card of the hand."),
    "bad_pass": ("did not pass three cards", "A pass is exactly three different cards."),
    "passed_card_not_in_hand": ("passed a card that it does not hold", "Pass cards of the hand."),
    "not_uniform": (
        "does not choose uniformly",
        "Every legal card, and every set of three cards to pass, must be equally likely.",
    ),
    "not_superior": (
        "does not clearly win the most games",
        "Against one predictable and two random robots, it must win more games than either type.",
    ),
}
_HINTS = {
    "did_not_follow_suit": "Choose among {following}, and from the whole hand only if that is "
    "empty. The suit led is that of the trick's first card.",
    "led_hearts_unbroken": "When you lead and {broken} is false, choose among the cards that are "
    "not hearts, if there are any. The queen of spades breaks hearts only if the rubric says so.",
    "points_on_first_trick": "While {completed} is 0, leave out the cards that are worth points.",
    "card_not_in_hand": "Choose from the hand given to this call. One that was saved earlier is "
    "out of date, and may still hold the cards that were passed.",
    "bad_card": "Check that every path through the method returns a Card, not an index or {null}.",
    "bad_pass": "Take each card out of the hand as you choose it, and stop at three, even when "
    "the suit that you like to pass has fewer.",
    "passed_card_not_in_hand": "Check that the hand holds a card before you pass it, and start a "
    "new list in every call.",
    "not_uniform": "List all the legal cards, then pick one with {pick}. Picking a suit first "
    "favors short suits. Make the random generator once, not in every call.",
    "not_superior": "Pass the queen, king and ace of spades unless low spades guard them, empty a "
    "short suit, shed high cards when they cannot take points, and count the cards played.",
}
_STRATEGY_HINTS = {
    strategy.LEAD: "No lead is sure to lose, so lead the lowest legal card. Compare across suits: "
    "the hand's first card is only the lowest of its first suit.",
    strategy.DUCK: "Compare with the highest card of the suit led, not with the first or the "
    "latest card played, or with a card of another suit.",
    strategy.DISCARD: "A card off suit cannot win, so play the highest, wherever you sit. Compare "
    "across suits: the hand's last card is only the highest of its last suit.",
    strategy.OVERTAKE: "With one or two cards on the table, someone plays after you.",
    strategy.TAKE: "With three cards on the table you are last, and take the trick anyway.",
}
_WORDS = {
    "java": {
        "following": "`hand.getCardsOf(game.getSuitLed())`",
        "broken": "`game.heartsPlayed()`",
        "completed": "`game.tricksCompleted()`",
        "null": "`null`",
        "pick": "`random.nextInt(legal.size())`",
    },
    "python": {
        "following": "the cards whose suit is `game.suit_led`",
        "broken": "`game.hearts_played`",
        "completed": "`game.tricks_completed`",
        "null": "`None`",
        "pick": "`random.choice(legal)`",
    },
}


def advise(fault: Fault, samples: Sequence[Fault], language: Language) -> Advice | None:
    name = robot_name(fault.role) if fault.role else "The robot"
    if fault.code == "strategy_departure" and fault.example:
        state = fault.example.state
        rule = f"{strategy.RULES[state['rule']]}."
        hint = _STRATEGY_HINTS[state["rule"]]
        if state["rule"] in (strategy.LEAD, strategy.DISCARD):
            hint += f" The accepted reading closest to your robot is the {state['reading']}."
        title = f"{name} departs from its strategy ({strategy.OCCASIONS[state['rule']]})"
        return Advice(title, rule, hint)
    if fault.code == "no_player" and fault.role:
        rule = "A team writes RandomRobot, PredictableRobot and SmartRobot."
        return Advice(f"No {name} was found", rule, f"Name the class {name}, and hand it in.")
    if fault.code in _RULES:
        deed, rule = _RULES[fault.code]
        hint = _only_hearts(samples) or _HINTS[fault.code].format_map(_WORDS[language])
        return Advice(f"{name} {deed}", rule, hint)
    if fault.code == "exception" and (hint := _only_hearts(samples) or _exception(fault, samples)):
        return Advice(f"{name} threw an exception", EXCEPTION_RULE, hint)
    return None


def _only_hearts(samples: Sequence[Fault]) -> str:
    def fits(fault: Fault) -> bool:
        example = fault.example
        if not example or example.call != PLAY_CALL or example.table:
            return False
        return not example.state["hearts_broken"] and all(c.endswith("H") for c in example.hand)

    if samples and all(map(fits, samples)):
        return (
            "This happens only when the robot must lead before hearts are broken and holds nothing "
            "else. Then any heart is legal."
        )
    return ""


def _exception(fault: Fault, samples: Sequence[Fault]) -> str:
    examples = [sample.example for sample in samples if sample.example]
    plays = [example for example in examples if example.call == PLAY_CALL]
    if "ModelException" in fault.message and "led" in fault.message:
        return (
            "`getSuitLed()` and `getWinner()` throw when your robot leads. Catch the exception, or "
            "check `game.getCurrentTrick().cardsPlayed()` first."
        )
    if "CardListException" in fault.message:
        return (
            "A CardList refuses a duplicate, a card beyond its size, and the removal of a card "
            "that it lacks. One robot plays many hands, so clear any list that it keeps."
        )
    if examples and all(example.call == PASS_CALL for example in examples):
        return "This happens only in passing. A hand may lack a suit, or hold nothing but one."
    if plays and len(plays) == len(examples):
        if not any(example.table for example in plays):
            return "This happens only when the robot leads, so the trick has no card or suit yet."
        if all(e.table and e.table[0][1] not in {card[1] for card in e.hand} for e in plays):
            return "This happens only when the robot has no card of the suit led."
    return ""
