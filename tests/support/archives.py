"""WARC archives, as a crawler writes them."""

from io import BytesIO

from warcio import StatusAndHeaders, WARCWriter


def archive(responses, zipped=True):
    """Each response is (url, body[, headers[, status]]), and is followed by its request."""
    file = BytesIO()
    writer = WARCWriter(file, gzip=zipped)
    for response in responses:
        _write(writer, *response)
    return file.getvalue()


def _write(writer, url, body, headers=None, status="200 OK"):
    body = body.encode() if isinstance(body, str) else body
    fields = {"Content-Type": "text/html; charset=utf-8"} | (headers or {})
    reply = StatusAndHeaders(status, list(fields.items()), protocol="HTTP/1.1")
    request = StatusAndHeaders("GET / HTTP/1.1", [], is_http_request=True)
    for kind, http, payload in (("response", reply, body), ("request", request, b"")):
        fetched = {"WARC-Date": "2026-12-25T12:00:00Z"}
        record = writer.create_warc_record(
            url, kind, BytesIO(payload), len(payload), warc_headers_dict=fetched, http_headers=http
        )
        writer.write_record(record)
