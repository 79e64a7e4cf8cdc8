"""Who is who, and whose opinions count, for one viewer. docs/identity.md gives the rules.

directory       the facts as they stand now, under the user's pins and blocks: which key a mention leads to
lookup          whom the user means by what they type
walk            goes out from the viewer, most trusted first, and for each author asks
  authoritative   which documents are their own
  key_bindings    whom they mean, and for which keys they vouch
  opinions        which of their opinions count in the subject; `endorsements`, for those of recommendations
key_changes     what passes from a person's old key to their new one, and what never passes to someone else
people          which keys and identifiers are one person, and what each is called
graph           says what each author holds of each person; `edges` makes that a networkx graph, and
                `referrals` caps the voice that it passes on
unheard         diagnostics: who is recommended but not heard; `uncounted`, which opinions were left out
"""
