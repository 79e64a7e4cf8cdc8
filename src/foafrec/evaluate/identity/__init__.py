"""Who speaks for whom, from one viewer's standpoint. docs/identity.md gives the rules.

`directory` indexes what anyone could see. `walk` goes out from the viewer, most trusted first, and
`opinions` picks what each speaker's statements come to. `people` then decides who is one person,
and `graph` draws the edges.
"""
