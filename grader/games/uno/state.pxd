# C types for state.py; see grader/compiled.py.

cimport cython
from grader.games.uno.dealers cimport Dealer
from grader.games.uno.loops cimport legal_answers

cdef int OVER, DRAW, HAND_SIZE, NO_COLOR, SKIP, REVERSE, DRAW_TWO, WILD, WILD_DRAW_FOUR
cdef bytes COLOR, RANK, _ASKED_COLOR, _SHUFFLED, _STAND_IN
cdef list _AS_HAND, _ASKED, _DEALT, _DECLINED, _DREW, _PLAYED, _SAT

cdef class UnoState:
    cdef public object rules, winners
    cdef public int seats, first, turn, direction, turns, top, color, drawn, penalty, cards_drawn
    cdef public bint has_drawn, picking, has_stand_in, swapping
    cdef public list hands, dealt, moves, shuffles, discards, pile
    cdef public bytearray log
    cdef Dealer _dealer
    cdef list _told, _own_draws, _marks
    cdef bint _skipping, _must_play
    cdef int _turn_limit, _steps_after_draw

    @cython.locals(start=Py_ssize_t, end=Py_ssize_t, own_draws=list, unheard=bytearray)
    cpdef bytes notifications(self, int seat)
    cpdef bytes seating(self, int seat)
    @cython.locals(hand=bytes)
    cpdef tuple answers(self)
    cpdef list legal(self)
    @cython.locals(at=int)
    cdef _deal(self)
    cdef _shuffle(self, cards)
    @cython.locals(
        hands=list, log=bytearray, moves=list, seat=int, hand=bytes, card=int, steps=int, answers=tuple
    )
    cpdef _move(self, int move)
    cdef _move_if_forced(self)
    cdef int _after_special_card(self) except -1
    cdef _pick(self, int color)
    @cython.locals(rank=int, victim=int)
    cpdef int _take_effect(self) except -1
    @cython.locals(card=int, own_draws=list)
    cpdef _draw(self, int seat)
    cpdef _pass_turn(self, int steps)
