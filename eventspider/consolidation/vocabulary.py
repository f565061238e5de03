"""Words that matter little, or in a special way, when titles and places are compared. All are folded."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FUNCTION_WORDS = _words("""
    the an and of at in on with for to by from w
    der die das den dem des ein eine und im am mit fur von vom zum zur
    le la les un une du de et au aux avec pour en
    el los las una del al con para por
    il lo gli di della dei nel het een van met op em com da do dos
""")

TITLE_FILLERS = _words("""
    live tickets ticket presents present presented pres featuring feat ft special guest guests support sold out
    prasentiert ausverkauft presente complet presenta entradas agotado vivo directo
""")
"""Sites add these to a title without changing its meaning."""

BEFORE_GUESTS = _words("with w feat ft featuring support mit avec con")
AFTER_PROMOTER = _words("presents present pres prasentiert presente presenta")

KINDS_OF_EVENT = _words("""
    meeting concert event events show night party class workshop tour talk festival session regular
    konzert veranstaltung sitzung fuhrung reunion spectacle atelier soiree concierto evento taller
""")
"""A title made of these alone could be any event."""

FRAMING_WORDS = _words("""
    a evening afternoon night audience conversation concert show early late matinee first second 1st 2nd extra set
    abend nachmittag konzert spatvorstellung zusatzkonzert zusatzshow soiree rencontre seance supplementaire
    noche tarde velada concierto pase primer segundo funcion
""")
"""These only say how or when an act appears. At one place and time, they do not tell two events apart."""

SIDE_EVENTS = _words("""
    afterparty aftershow preparty pre after vip parking shuttle upgrade tribute rehearsal subcommittee
    kids junior youth teen beginner beginners intermediate advanced women womens men mens girls boys
""")
"""Added to a title, these make it another event."""

COMMON_PLACE_WORDS = _words("""
    hall town city village county council chamber chambers room rooms main central public community center centre
    library branch church park school high theater theatre museum gallery club bar pub cafe hotel arena stadium
    auditorium building conference meeting board office house stage studio campus floor old new grand great st
    online zoom virtual webinar livestream teams tba tbd venue location
    rathaus saal grosser kleiner halle stadthalle kirche bibliothek stadtbibliothek burgerhaus marktplatz raum
    mairie salle fetes eglise bibliotheque mediatheque ville
    ayuntamiento sala teatro biblioteca iglesia plaza mayor centro cultural municipal auditorio
""")
"""A place named by these alone exists in every town."""

STREET_WORDS = {
    word: short
    for short, words in {
        "st": "street saint strasse str",
        "ave": "avenue av avenida avda",
        "blvd": "boulevard bd",
        "rd": "road",
        "dr": "drive",
        "ln": "lane",
        "pl": "place platz plaza",
        "sq": "square",
        "ct": "court",
        "hwy": "highway",
        "pkwy": "parkway",
        "c": "calle carrer",
        "n": "north",
        "s": "south",
        "e": "east",
        "w": "west",
        "ne": "northeast",
        "nw": "northwest",
        "se": "southeast",
        "sw": "southwest",
    }.items()
    for word in words.split()
}
"""The short form of each."""

UNIT_WORDS = _words("suite ste unit apt floor fl room rm")
"""What follows one of these in an address is inside the building."""

SPELLINGS = {"theatre": "theater", "centre": "center", "saint": "st", "ctr": "center", "mt": "mount"}
