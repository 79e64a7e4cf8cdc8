from contextlib import closing

from hypothesis import given
from hypothesis import strategies as st

from foafrec.web.spool import IN_MEMORY, Spool


@given(st.lists(st.integers(0, IN_MEMORY), max_size=6))
def test_each_piece_is_read_back_whether_in_memory_or_on_disk(sizes):
    pieces = {}
    with closing(Spool()) as spool:
        for number, size in enumerate(sizes):
            pieces[spool.size, spool.size + size] = piece = bytes([number]) * size
            spool.append(piece)
            assert all(spool.read(*extent) == piece for extent, piece in reversed(pieces.items()))
