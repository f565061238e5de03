"""The words that tell where a link leads. Each is a regular expression in lower case."""

import re


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile("|".join(words.split()))


EVENTS = _any_of(
    r"""
    (?<!pr)event(?!ual) calend[ae]r what.{0,3}s.?on\b upcoming agenda \bgigs?\b \bshows\b concert happening
    veranstaltung termine?\b kalend[ae]r spielplan konzert
    [ée]v[èée]nement calendrier spectacle programmation
    cartell?era esdeveniment concierto programaci[óo] appuntament spettacol
    evenement evenemang arrangement wydarzeni tapahtum
    イベント カレンダー スケジュール 公演 催し 行事 活动 活動 행사 공연 афиша мероприят
    """
)
"""Nearly always leads to events."""

ACTIVITIES = _any_of(
    r"""
    program schedule meeting exhibit performance festival workshop \bclass(?:es)?\b \bcourses?\b lecture seminar webinar
    screening showtime \bfilms?\b \btours?\b \blive\b line.?up ticket fixture activit things.to.do season \btalks?\b
    \bshow\b conference on.stage \bdates\b listings
    ausstellung sitzung f[üu]hrung vortr[äa]g \bkurse?\b vorstellung saison
    exposi[tcz] atelier s[ée]ance billet sorties actividad taller funciones entradas mostre voorstelling
    ライブ 展覧会 企画展 講座 日程 セミナー 開催
    """
)
"""Often leads to events."""

ARTICLES = _any_of(
    r"""
    \bnews \bblog \bpress archiv \bpast\b previous \btags?\b \bauthor gallery photo \bshop\b \bproducts?\b \bjobs?\b
    career privacy \bterms\b cookie contact \babout\b donat \bfaq
    nachricht vergangen r[üu]ckblick impressum datenschutz kontakt galerie actualit mentions noticia 過去 ニュース
    """
)
"""Seldom leads to upcoming events."""

ACTIONS = re.compile(
    r"[/?&=](?:log-?(?:in|out)|sign-?(?:in|out|up)|wp-login|wp-admin|wp-json|xmlrpc|cart|basket|checkout|my-account"
    r"|add-to-cart|unsubscribe|cdn-cgi|share|print|feed|rss)(?:[/?&=.]|$)"
)
"""In a URL: an action or another rendition, never a page to read."""

NEXT_PAGE = _any_of(
    r"""
    ^next\b ^(?:load|show|view|see)\smore ^more\sevents ^later\b ^older\b ^\d{1,3}$ ^[›»>→]+$
    ^n[äa]chste ^weiter\b ^weitere\b suivante?\b siguiente ^successiv ^volgende ^pr[óo]xim[oa]$ ^次 ^翌月 ^下一
    """
)
"""A link's text."""

PAGE_NUMBER = re.compile(r"(?:[/?&_](?:page|paged|pagina|seite|pg|offset)[/=-]?|[?&]start=)\d+(?:[/&]|\.\w+$|$)")
"""In a URL."""

FEED = re.compile(r"\.(?:ics|ical|ifb)(?:$|\?)|[/?&=](?:ical|ics|icalendar)(?:$|[/&?=])")
"""In a URL."""

OTHER_EMBEDS = _any_of(
    r"""
    youtu vimeo video player \bmaps?\b openstreetmap facebook instagram twitter spotify soundcloud bandcamp
    captcha googletagmanager doubleclick \bads?\b consent forms?\b newsletter donat paypal stripe \bchat
    """
)
"""In the URL of a frame that holds no calendar."""

CALENDAR_BOX = re.compile(
    r"(?:^|\s)(?:(?:full|js|events?|my)[-_]?)?(?:calend[ae]r|kalender|calendrier|calendario|agenda|events|termine)"
    r"(?:[-_]?(?:app|container|embed|list|listing|root|view|widget|wrapper))?(?:\s|$)",
    re.I,
)
"""The id or a class of an element that a script fills with events."""

LOADING = _any_of(r"…$ \.\.\.$ loading l[aä]d(?:en|t|e)\b chargement cargando caricamento 読み込")
"""The text of such an element until then."""
