"""Who speaks for whom, from one viewer's context. docs/identity.md gives the rules.

directory     what keys, addresses and descriptions say of each other, whoever asks; `lookup` searches it
walk          goes out from the viewer, most trusted first, and for each speaker asks
  homes         which documents are theirs
  vouching      whom they mean, and for which keys they vouch
  opinions      what their statements come to, and `endorsements` which of those still hold
people        decides who is one person
graph         draws the edges, and `referrals` limits the voice that they pass on
gaps          says who goes unheard, and `omissions` which opinions were left out
"""
