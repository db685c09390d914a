"""The testing plan that a starter project comes with."""

TEMPLATE = """\
TESTING PLAN

Approach
(Say how you tested your player, and why these tests are enough to trust it.)

Tests
(Write at least five. Cover the ordinary moves and the rare ones. Copy a block for each
extra test, and paste what your program really printed.)

""" + "\n".join(
    f"Test {number}:\nSituation:\nExpected result:\nActual output:\n" for number in range(1, 6)
)
