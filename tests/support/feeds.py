"""Short ways to write iCalendar feeds."""

from support.site import Reply, in_days


def feed(*entries, head=""):
    body = "".join(f"BEGIN:VEVENT\n{entry}\nEND:VEVENT\n" for entry in entries)
    return f"BEGIN:VCALENDAR\nVERSION:2.0\n{head}{body}END:VCALENDAR\n".encode()


def entry(uid, title, days_ahead, more=""):
    """At 19:30 in London."""
    return f"UID:{uid}\nSUMMARY:{title}\nDTSTART;TZID=Europe/London:{in_days(days_ahead):%Y%m%d}T193000\n{more}"


def served(*entries, head=""):
    return Reply(feed(*entries, head=head), content_type="text/calendar")
