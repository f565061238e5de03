"""Words that tell a page's own dates from the others, as regular expressions over lower-case text."""

TRIGGERS = {
    "published": (
        r"publi[sceéqzk]|pubblica|posted|posté|created|written|submitted|filed|released|added|issued|asked|"
        r"veröffentlich|erstellt|geschrieben|verfasst|gepostet|erschienen|eingestellt|créé|rédigé|écrit|mis en ligne|"
        r"escrito|creado|scritto|geplaatst|opublikowan|dodano|julkaistu|投稿|掲載|公開|作成|配信|发布|發布|입력"
    ),
    "updated": (
        r"updat|modifi|edited|revis|reviewed|changed|aktualis|aktualiz|geändert|änderung|bearbeitet|\bstand\b|"
        r"à jour|actuali[zt]|atualiz|aggiorna|bijgewerkt|gewijzigd|uppdater|o(?:p|pp)dater|更新|수정"
    ),
    "author": r"\b(?:by|von|par|por|door|author|autor|auteur)\b",
    "reading": r"min(?:ute)?s? read|read(?:ing)? time|lesezeit|lesedauer|de lectur|views|share|teilen",
    "comment": r"comment|kommentar|comentario|says|sagt|repl[yi]|antwort",
    "cited": r"retrieved|accessed|archived|abgerufen|consulté|consultado|joined|registriert|photo|foto|getty",
    "event": (
        r"\b(?:when|wann|quand|cuándo|tickets?|doors|einlass|beginn|venue|location|until|bis|deadline)\b|日時|開催"
    ),
}

META_KINDS = {
    "modified": r"modif|updat|lastmod|revis|review",
    "published": r"publi|pub[-_.]?date|issued|release|sailthru\.date|citation_.*date",
    "created": r"creat",
    "date": r"(?:^|[.:_-])(?:date|timestamp)$",
}
"""What the name of a <meta> or JSON-LD property says its date is. The first match counts."""

NOT_THE_PAGE = r"event|start|end[-_.]?(?:date|time)|expir|valid|birth|found|embargo|sale"
"""Names of properties that date something else."""

CLASS_CUES = (
    "publish", "pubdate", "posted", "creat", "updat", "modif", "date", "datum", "time", "meta", "byline", "author",
    "entry", "post", "article", "header", "comment", "related", "widget", "sidebar", "footer", "teaser", "card",
    "event", "calendar", "list", "item", "recent", "caption", "nav", "menu", "news", "single", "review",
)  # fmt: skip
"""Parts of class names and ids."""

EVENT_WORDS = frozenset({
    "ticket", "tickets", "register", "registration", "rsvp", "doors", "venue", "location", "where",
    "when", "admission", "attend", "agenda", "calendar", "event", "events", "meeting", "meetup",
    "workshop", "conference", "concert", "speaker", "speakers", "pm", "uhr", "einlass", "beginn",
    "eintritt", "veranstaltung", "konzert", "anmeldung", "ort", "billets", "billetterie", "lieu",
    "inscription", "entradas", "entrada", "lugar", "hora", "evento", "entrades", "lloc", "biglietti",
    "ingresso", "ore", "locatie", "aanmelden", "開場", "開演", "会場", "日時", "料金",
})  # fmt: skip
"""Words that an event's page has near its title."""
