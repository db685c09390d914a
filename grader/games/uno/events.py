"""What a seat is told. An event is three bytes: its kind and two values.

The adapters in `sandbox/` number these the same way.
"""

PLAY = 0  # seat, card
ASK = 1  # color, top card
DRAW = 2  # seat, card (HIDDEN for everyone else)
DEAL = 3  # 0, card
PICK = 4  # seat, color
ASK_COLOR = 5
SHUFFLE = 6
SIT = 7  # own seat, number of seats; begins a game
START = 8  # first seat, card turned up
OPENING_PICK = 9  # seat, color
ASK_FORCED = 10  # plus the color; the only legal answer plus one, top card

SIZE = 3
HIDDEN = 255
