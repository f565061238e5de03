"""Words for streets, venues and rooms, in lower case."""

from __future__ import annotations


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


STREET_TYPES_AFTER = _words(
    """wy street st avenue ave av road rd boulevard blvd drive dr lane ln way place pl court ct square sq parkway pkwy
    highway hwy terrace ter circle cir plaza trail trl pike turnpike tpke alley crescent cres quay row broadway loop
    freeway fwy expressway expy parade esplanade embankment wharf mews gardens close walk yard grove hill gate green
    strand promenade concourse crossing"""
)
"""`12 Main Street`."""

WEAK_STREET_TYPES = _words(
    "court circle trail row loop parade gardens close walk yard grove hill gate green crossing promenade dr drive"
)
"""Also everyday words: `5 Mile Walk`."""

STREET_TYPES_BEFORE = _words(
    """rue avenue av boulevard bd boul blvd place pl quai allée allées chemin impasse route cours passage esplanade
    square parvis promenade montée calle c c/ avenida avda paseo pº plaza pza plazuela camino carretera ctra ronda
    glorieta travesía calzada carrer avinguda passeig pg plaça rambla travessera passatge camí baixada moll via viale
    v.le piazza p.zza piazzale piazzetta corso c.so largo vicolo strada lungomare lungotevere borgo contrada rua praça
    travessa alameda estrada ul ulica al aleja aleje plac rynek náměstí nám ulice trg bulevardul"""
)
"""`12 rue Vesale`, `Calle Mayor, 12`."""

_STREET_ENDINGS = _words(
    """straße strasse str allee platz weg gasse damm ufer ring chaussee markt anlage graben promenade steig pfad
    kai straat laan plein gracht kade singel dijk dreef steeg gatan gata gaten vägen väg torget torg gränd
    gade vej plads torv stræde allé veien vei vegen plass katu tie kuja utca út tér körút"""
)
STREET_ENDINGS = tuple(sorted(_STREET_ENDINGS))
"""`Oranienstraße 190`, `Schönhauser Allee 36`."""

STREET_OPENERS = _words("am an auf im zum zur unter hinter vor alt alte alter neue neuer große großer kleine van sint")
PARTICLES = _words(
    """de del dels della delle dei degli di da do dos das du des la le les las los el en l d i y e et der den dem
    van von am an of the sur upon im in"""
)
DIRECTIONS = _words("n s e w ne nw se sw north south east west northeast northwest southeast southwest")

UNIT_WORDS = _words("suite ste unit apt floor fl room rm level building bldg")

ROOM_WORDS = _words(
    """room rm rooms suite ste floor level boardroom chambers chamber classroom ballroom auditorium lobby atrium raum
    saal etage stock og eg salle étage sala aula planta piso zaal"""
)

VENUE_WORDS = ROOM_WORDS | _words(
    """academy amphitheater amphitheatre annex aquarium arena bar bookshop bookstore brewery brewing building cafe café
    campus casino castle cathedral center centre chapel church cinema club clubhouse college conservatory courthouse
    distillery dome fairgrounds farm field fieldhouse forum gallery garden gardens grill gym gymnasium hall headquarters
    hospital hotel house hq inn institute lab library lodge lounge mall market mosque museum observatory office offices
    opera palace park pavilion pier playhouse plaza pub resort restaurant saloon school square stadium stage station
    studio studios synagogue taproom tavern temple theater theatre tower university venue winery zoo
    akademie bibliothek bücherei bühne bürgerhaus galerie garten gasthaus gemeindehaus halle haus hochschule hof keller
    kino kirche klub kulturhaus kulturzentrum kneipe oper philharmonie rathaus schloss schule stadion stadthalle
    universität zentrum bibliothèque chapelle château cinéma école église espace gymnase hôtel jardin librairie lycée
    mairie maison médiathèque musée opéra palais parc stade théâtre université ateneo ateneu auditori auditorio
    ayuntamiento basílica biblioteca casa casal catedral centro cine colegio escola escuela espacio espai església
    estadio estadi facultad foro fundació fundación galería iglesia jardín librería llibreria museo museu pabellón
    palacio palau parque recinto teatre teatro universidad universitat chiesa circolo libreria palazzo parco scuola
    stadio università villa igreja universidade bibliotheek gebouw kerk schouwburg stadhuis universiteit bibliotek
    huset kirke kulturhus kyrka museet teater universitet kirjasto talo teatteri divadlo knihovna muzeum teatr
    ホール 会館 劇場 美術館 博物館 図書館 公民館 体育館 センター 会議室 公園 大学 アリーナ スタジオ ギャラリー
    ホテル ドーム 広場 講堂 教室 ライブハウス"""
)

LABELS = (
    "where", "location", "locations", "venue", "place", "address", "meeting location", "event location", "held at",
    "meeting place", "location name", "venue name", "venue address", "in person", "in-person", "ort", "wo",
    "veranstaltungsort", "adresse", "anschrift", "treffpunkt", "spielort", "spielstätte", "lieu", "où", "lugar",
    "dónde", "donde", "dirección", "ubicación", "sede", "lloc", "on", "adreça", "espai", "luogo", "dove", "indirizzo",
    "locatie", "waar", "adres", "plaats", "local", "onde", "endereço", "sted", "hvor", "plats", "var", "paikka",
    "miejsce", "gdzie", "místo", "kde",
    "会場", "場所", "開催場所", "開催地", "住所", "所在地", "会場名", "地點", "地点",
)  # fmt: skip
"""What pages write before a place, with a colon."""

BARE_LABELS = ("where", "location", "venue", "address", "veranstaltungsort", "adresse", "lieu", "会場", "場所", "住所")
"""Labels that need no colon."""

LINK_TEXTS = (
    "google maps", "google map", "view map", "view on map", "show map", "see map", "map it", "map", "get directions",
    "directions", "karte", "anfahrt", "carte", "ver mapa", "mapa", "地図", "アクセス",
)  # fmt: skip

NO_PLACE = _words("tba tbd tbc n/a none unknown various") | {
    "to be announced", "to be determined", "to be confirmed", "wird noch bekannt gegeben", "à confirmer",
    "por confirmar", "未定",
}  # fmt: skip

ONLINE_WORDS = (
    "online", "on-line", "virtual", "virtually", "virtuell", "virtuel", "virtuelle", "virtuale", "zoom", "webex",
    "microsoft teams", "ms teams", "via teams", "google meet", "gotomeeting", "gotowebinar", "jitsi", "webinar",
    "livestream", "livestreamed", "live stream", "live-stream", "teleconference", "videoconference", "conference call",
    "videokonferenz", "en ligne", "visioconférence", "en línea", "en línia", "videoconferencia", "youtube", "twitch",
    "facebook live", "remote meeting", "remotely",
)  # fmt: skip
ONLINE_WORDS_UNSPACED = ("オンライン", "ウェビナー", "ライブ配信", "線上", "线上", "온라인")

NOT_STREET_ENDINGS = (
    "ering", "uring", "oring", "aring", "spring", "string", "iring", "rring", "bring", "partie", "sortie", "katie",
    "hattie", "christie", "kratie", "garantie", "brigade", "renegade", "blockade", "dekade", "debut", "sonntag",
    "weihnachtsmarkt", "flohmarkt", "arbeitsplatz", "sitzplatz", "stehplatz", "käufer", "läufer", "regata",
)  # fmt: skip
ENGLISH_TOO = _words("avenue boulevard blvd place square route passage promenade esplanade c al")
"""Street types that come first in some language, but last in English."""

CALENDAR_WORDS = _words(
    """january february march april may june july august september october november december jan feb mar apr jun jul aug
    sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat sun today
    januar februar märz mai juni juli oktober dezember okt dez mrt montag dienstag mittwoch donnerstag freitag samstag
    sonntag janvier février mars avril juin juillet août septembre octobre novembre décembre enero febrero marzo abril
    mayo junio julio agosto septiembre octubre noviembre diciembre gennaio febbraio aprile maggio giugno luglio
    settembre ottobre dicembre sabato domenica"""
)
NUMBERED_THINGS = ROOM_WORDS | _words("box postfach tel fax phone no nr vol page hall halle studio ii iii copyright")
"""What a number can follow without being a house number."""

ONLINE_FILLERS = _words(
    """a and at by call conference de en et event events format hybrid in-person link live meeting meetings microsoft
    on only or over par per person platform session the through und veranstaltung via video vía y"""
)
"""What is left of `Online event via Zoom` without its online words."""

PROSE_OPENERS = (
    "please", "unless", "for more", "which", "where", "with", "free", "tickets?", "doors", "register", "rsvp", "join",
    "contact", "phone", "tel", "telefon", "fax", "e-?mail", "cost", "price", "admission", "eintritt", "einlass",
    "entrada", "entrée", "date", "time", "when", "meeting id", "passcode",
)  # fmt: skip
"""Words that end a place's name when they start a clause."""

AFTER_NO_NUMBER = _words("via al c largo ul")
"""Street types that follow a number only by chance: `2026 via Sony Music`."""

AFTER_FULL_NAMES = _words("katu tie utca út tér vei gata väg vej plads plass allé")
"""Street types that stand apart only after a name of two words: `Urho Kekkosen katu`."""
