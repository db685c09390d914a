# C types for director.py; see grader/compiled.py.

cimport cython
from grader.games.uno.dealers cimport Dealer
from grader.games.uno.state cimport UnoState

cdef int HAND_SIZE, REVERSE, WILD
cdef bytes COLOR, RANK

cdef class Director(Dealer):
    cdef public int seats, seat
    cdef object _script
    cdef list _stock, _hands, _opening
    cdef bint _dealt, _holds_back

    @cython.locals(taken=list, stock=list, place=Py_ssize_t)
    cpdef list take(self, frozenset wanted, int count=*)
    cpdef list shuffle(self, cards)
    cpdef before_draw(self, table, int seat)
    @cython.locals(hand=bytes, legal=list)
    cdef _choose(self, UnoState table)
    @cython.locals(pile=list, place=Py_ssize_t)
    cdef bint _bring_up(self, UnoState table, frozenset wanted) except -1
    @cython.locals(is_player=bint, held_back=bint, may_surprise=bint)
    cdef _stack(self, UnoState table, int seat)
    @cython.locals(held=int)
    cdef bint _held_back(self, UnoState table, int seat) except -1
    cdef bint _could_get_away(self, UnoState table) except -1
    @cython.locals(steps=int)
    cdef int _after(self, UnoState table, int rank) except -1
    @cython.locals(seat=int)
    cdef bint _blocks(self, UnoState table, int card) except -1
    cdef frozenset _blockers(self, UnoState table)
