# C types for situations.py; see grader/compiled.py.

cimport cython
from grader.games.uno.state cimport UnoState

cdef int WILD
cdef bytes RANK

@cython.locals(hand=bytes, kinds=set)
cpdef str classify(UnoState table)
