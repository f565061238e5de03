"""The words that details are recognised by, in English, German, French, Spanish and Japanese.

Each is a regular expression over lower-case text.
"""

from __future__ import annotations

CANCELLED = (
    "cancell?ed", "called off",
    "abgesagt", "fällt (?:leider )?aus", "entfällt",
    "annul[ée]e?s?",
    "cancelad[oa]s?", "suspendid[oa]s?", "anulad[oa]s?",
    "(?:開催|公演)?中止",
)  # fmt: skip
POSTPONED = (
    "postponed", "to be rescheduled",
    "verschoben",
    "reportée?s?", "ajournée?",
    "aplazad[oa]s?", "pospuest[oa]s?", "postergad[oa]s?",
    "(?:開催|公演)?延期",
)  # fmt: skip
STILL_ON = (
    "sold[ -]?out", "rescheduled", "new date", "low tickets", "selling fast", "(?:new venue|venue change)",
    "ausverkauft", "ausgebucht", "neuer termin", "nachholtermin", "zusatz(?:show|konzert|termin)", "restkarten",
    "complet", "nouvelle date",
    "(?:entradas )?agotad[oa]s?", "nueva fecha",
    "完売(?:御礼)?", "振替公演",
)  # fmt: skip
"""Notices that are no part of a title, and leave the event scheduled."""

MOVED = (
    "(?:moved|rescheduled) (?:to|from)", "(?:hoch)?verlegt(?: (?:ins?|vom?|aus|auf|nach))?",
    "déplacée? (?:au|à)", "trasladad[oa] al?",
)  # fmt: skip
"""The same, for notices that go on to name a place or day."""
TITLE_PREFIXES = ("(?:buy )?tickets (?:for|für)", "karten für", "billets pour", "entradas para")

EVENT_NOUNS = (
    "event", "show", "concert", "meeting", "performance", "class", "session", "hearing", "workshop", "screening",
    "veranstaltung", "konzert", "vorstellung", "termin", "sitzung",
    "[ée]v[ée]nement", "spectacle", "séance", "représentation", "réunion",
    "evento", "concierto", "función", "espectáculo", "actividad", "sesión",
    "公演", "イベント", "ライブ",
)  # fmt: skip
DETERMINERS = (
    "this ", "the ", "tonight.s ", "today.s ", "diese[rs]? ", "die ", "das ", "der ", "ce ", "cet(?:te)? ", "l[ea] ",
    "l['’]", "est[ea] ", "el ", "本", "この",
)  # fmt: skip
AUXILIARIES = (
    "is", "was", "has", "been", "now", "currently", "unfortunately", "sadly", "had to be",
    "ist", "wurde", "wird", "muss", "musste", "leider",
    "est", "a", "été", "malheureusement",
    "ha", "sido", "se", "queda", "fue", "está",
    "は",
)  # fmt: skip
"""What may stand between an event noun and its status: "This show has been cancelled"."""
NOT_BEFORE_STATUS = ("not", "never", "get", "gets", "getting", "got", "being", "be", "nicht", "pas", "non", "no", "au")
AFTER_STATUS = (
    "due to", "because", "until", "to", "by", "for", "wegen", "aufgrund", "auf", "werden", "au", "à", "en raison",
    "pour", "por", "al", "hasta", "と", "に", "の?お知らせ", "いたし", "します",
)  # fmt: skip
CONDITIONS = (
    "if",
    "unless",
    "in case",
    "when",
    "wenn",
    "falls",
    "bei",
    "si",
    "en cas",
    "en caso",
    "場合",
    "雨天",
    "荒天",
)

NOT_EVENTS = (
    r"(?:(?:we are|we're|the) )?"
    r"(?:(?:library|libraries|museum|offices?|venue|club|bar|city hall|building|gallery|theat(?:er|re)|"
    r"box office|city offices|all locations|all branches) (?:is |are )?)?(?:closed|closure|closing early)"
    r"(?: (?:for|on|due|in observance|until|today|tonight|all day|to the public)\b.*| ?[-–—:(].*)?",
    r".{0,40}(?:[-–—:(] ?|(?:library|museum|offices?|hall|buildings?) )closed",
    r".{0,40}\b(?:closed (?:for|in observance|due to|today|all day)|(?:holiday|office) closure)\b.*",
    r"(?:export|add|save|subscribe)(?: events?)? to (?:my |your |google |outlook )?i?cal(?:endar)?",
    r"export \.?ics(?: file)?",
    r"(?:google calendar|icalendar|ical export|zum kalender hinzufügen|ajouter au calendrier|añadir al calendario)",
    r"(?:closed )?private (?:event|party|hire|function|booking|rental)s?(?: ?[-–—:(].*)?",
    r"no (?:upcoming )?(?:events?|shows?|meetings?|programs?|class(?:es)?)"
    r"(?: (?:today|tonight|scheduled|found|(?:this|in|due to) [\w ]+)| ?[-–—:(].*)?",
    r"(?:heute )?geschlossen(?: (?:wegen|bis)\b.*| ?[-–—:(].*)?", "geschlossene (?:gesellschaft|veranstaltung)",
    "privat(?:e )?(?:veranstaltung|feier|party)", "ruhetag", "betriebs(?:ferien|urlaub)", "(?:sommer|winter)pause",
    "keine (?:veranstaltung|vorstellung)(?:en)?", "spielfrei",
    r"fermée?(?: (?:pour|le|au public)\b.*| ?[-–—:(].*)?", r"fermeture(?: (?:annuelle|exceptionnelle|estivale)\b.*)?",
    "relâche", "(?:soirée|[ée]v[ée]nement) privée?", "privatisation", "aucun [ée]v[ée]nement",
    r"cerrad[oa](?: (?:por|al público)\b.*| ?[-–—:(].*)?", "(?:evento|fiesta) privad[oa]", "no hay eventos",
    "(?:臨時|本日)?(?:休館|休業|定休|休演|店休)日?", "お?休み", "(?:ホール|終日)?貸し?切り?(?:営業|公演|イベント)?",
    r"(?:(?:scheduled|planned|routine|emergency|(?:web)?site|system|server) )*maintenance"
    r"(?: (?:mode|notice|window|in progress))?",
    r".{0,40}\b(?:(?:under|undergoing|down for) (?:scheduled )?maintenance|temporarily unavailable)\b.*",
    r"(?:geplante )?wartungs(?:arbeiten|modus)", r"(?:site en )?maintenance(?: (?:en cours|programmée|planifiée))?",
    r"(?:(?:sitio |web )?en )?mantenimiento(?: programado)?", "(?:システム|サーバー)?メンテナンス(?:中|のお知らせ)?",
    r".{0,60}\b(?:uses?|using|verwende[nt]|nutz(?:en|t)|benutz(?:en|t)|utilis(?:e|ons)|utiliza(?:mos)?|usa(?:mos)?)"
    r" (?:des |de )?cookies\b.*",
    r"(?:accept|allow|reject|manage|accepter|aceptar|gérer|gestionar)"
    r"(?: all| les| las| tous les)? cookies?(?: consent)?",
    r"cookies?[ -](?:policy|settings|consent|notice|preferences|einstellungen|richtlinie|hinweis|akzeptieren)",
    "(?:politique|política|gestion|configuración|paramètres) des? cookies",
    "privacy (?:policy|settings)",
    "we value your privacy", "datenschutz(?:erklärung|einstellungen)",
    ".{0,60}(?:cookie|クッキー) ?を(?:使用|利用).*",
)  # fmt: skip
"""Whole titles that name no public gathering."""

FREE_LABELS = (
    "free", "free!", "free event", "frei", "gratis", "kostenlos", "kostenfrei", "gratuite?", "gratuit[oa]", "無料",
)  # fmt: skip
"""These mean no charge only when they stand alone, or after a price label."""
FREE_PHRASES = (
    "free (?:admission|entry|entrance|event|show|concert|of charge|to attend|with rsvp|(?:and|&) open to)",
    "(?:admission|entry|entrance|attendance|event) is free", "no cover",
    "eintritt (?:ist )?frei", "freier eintritt", "teilnahme (?:ist )?kosten(?:los|frei)",
    "entrée (?:est )?(?:libre|gratuite)", "accès (?:libre|gratuit)",
    "entrada (?:es )?(?:libre|gratuita|gratis)", "acceso (?:libre|gratuito)", "actividad gratuita",
    "(?:入場|参加費?|観覧)は?無料",
)  # fmt: skip
FREE_STEMS = ("free", "no cover", "frei", "grat", "kosten", "libre", "無料")
PRICE_LABELS = (
    "prices?", "costs?", "tickets?", "admission", "entry", "fees?", "cover", "adv(?:ance)?", "doors?",
    "preise?", "eintritt", "karten", "kosten", "vvk", "ak", "abendkasse", "vorverkauf", "gebühr",
    "prix", "tarifs?", "entrée", "billets?", "prévente",
    "precios?", "entradas?", "taquilla", "anticipada",
    "料金", "前売り?", "当日", "入場料?", "参加費", "チケット",
)  # fmt: skip
NOT_ADMISSION = (
    "prizes?", "raised?", "grants?", "awards?", "parking", "shipping", "budget", "salary", "win", "worth", "cart",
    "subtotal", "drinks?", "beers?", "pints?", "off", "discounts?", "per (?:month|year)", "par an",
    "(?:service|booking|handling) (?:fee|charge)",
    "preisgeld", "versand", "parken", "warenkorb", "panier", "premios?", "carrito", "ドリンク代?", "賞金", "駐車",
)  # fmt: skip
"""Sums beside these words are not what it costs to attend."""
MAGNITUDES = ("k", "m", "bn?", "mio", "mrd", "million(?:s|en)?", "billion", "millones", "milliards?")
RANGE_WORDS = ("-", "–", "—", "/", "〜", "~", "to", "bis", "à", "a")

CURRENCIES = {
    "€": "EUR", "eur": "EUR", "euro": "EUR", "euros": "EUR", "£": "GBP", "gbp": "GBP", "chf": "CHF",
    "¥": "JPY", "￥": "JPY", "円": "JPY", "yen": "JPY", "jpy": "JPY", "$": "USD", "us$": "USD", "usd": "USD",
    "ca$": "CAD", "c$": "CAD", "cad": "CAD", "au$": "AUD", "a$": "AUD", "aud": "AUD", "nz$": "NZD", "nzd": "NZD",
    "r$": "BRL", "mx$": "MXN", "mxn": "MXN", "₹": "INR", "inr": "INR", "zł": "PLN", "pln": "PLN", "kč": "CZK",
    "czk": "CZK", "sek": "SEK", "nok": "NOK", "dkk": "DKK", "₩": "KRW",
}  # fmt: skip
LOCAL_CURRENCIES = {
    "$": {
        "US": "USD", "CA": "CAD", "AU": "AUD", "NZ": "NZD", "MX": "MXN", "AR": "ARS", "CL": "CLP", "CO": "COP",
        "UY": "UYU", "SG": "SGD", "HK": "HKD", "TW": "TWD",
    },
    "¥": {"JP": "JPY", "CN": "CNY"},
}  # fmt: skip
"""Signs that several countries share."""

TICKET_WORDS = (
    "tickets?", "tix", "buy", "book(?: now| online| here|ing)", "^book$", "register", "registration", "rsvp", "reserve",
    "karten", "kaufen", "buchen", "anmeld(?:en|ung)", "reservier(?:en|ung)", "vorverkauf",
    "billets?", "billetterie", "réserver", "réservations?", "réservez", "acheter", "inscription", "s.inscrire",
    "entradas", "boletos", "comprar?", "reservar?", "inscripci[oó]n", "inscríbete",
    "チケット", "予約", "購入", "申し?込",
)  # fmt: skip
NOT_TICKET_WORDS = (
    "policy", "faqs?", "terms", "gift", "my", "account", "season", "merch", "album", "gutschein", "agb", "newsletter",
    "cadeau", "regalo",
)  # fmt: skip
TICKET_SELLERS = (
    "eventbrite", "ticketmaster", "ticketweb", "etix", "dice", "seetickets", "axs", "eventim", "reservix", "tixr",
    "ticketfly", "tickettailor", "showclix", "skiddle", "humanitix", "pretix", "billetweb", "weezevent", "helloasso",
    "fnacspectacles", "entradium", "ticketea", "peatix", "eplus", "l-tike", "livepocket",
)  # fmt: skip
"""Second-level domains."""
MORE_WORDS = (
    "more", "details?", "info(?:s|rmation)?", "view event", "mehr", "weiter(?:lesen)?", "en savoir", "détails?",
    "lire la suite", "voir", "más", "detalles?", "ver", "詳細", "詳しく",
)  # fmt: skip
NOT_OWN_PAGE = (
    r"\.(?:ics|jpe?g|png|gif|webp)(?:\?|$)", r"[?&](?:ical|format=ical|outlook-ical)",
    r"google\.[a-z.]+/(?:maps|calendar)", r"//(?:maps|calendar)\.", r"/sharer?\b", "/intent/",
)  # fmt: skip
DECORATIONS = (
    "logo", "icon", "avatar", "sprite", "spacer", "pixel", "placeholder", "menu", "blank", "spinner",
    "loading", "loader", "button", "arrow", "badge", "emoji", r"\.svg",
)  # fmt: skip
"""In the address or class of an image that does not picture the event."""
HIDDEN_CLASSES = frozenset({"hidden", "hide", "d-none", "is-hidden", "invisible", "w-condition-invisible"})
ASIDE_NAMES = ("related", "sidebar", "cookie", "consent", "newsletter", "comments", "breadcrumb", "upcoming", "similar")
"""In the class or id of what stands beside a detail page's event."""
STATUS_STEMS = (
    "cancel", "called off", "abgesagt", "fällt", "annul", "suspendid", "anulad", "中止", "postpon", "resched",
    "verschoben", "reporté", "ajourn", "aplazad", "pospuest", "postergad", "延期",
)  # fmt: skip
"""Plain text, of which every match of `CANCELLED` or `POSTPONED` holds one."""
