"""`eventspider review`: the desk, a local web page for the calendar's keeper."""

from __future__ import annotations

import argparse
import signal
import threading
import webbrowser
from contextlib import closing

from eventspider.cli.publish import add_calendar_options
from eventspider.cli.reading_options import add_reading_options, reading_options
from eventspider.cli.store_option import add_store_option, store_from
from eventspider.desk.server import DeskServer
from eventspider.desk.state import Desk
from eventspider.terminal import harmless


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=_port, default=0, help="on 127.0.0.1; any free one by default")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    add_calendar_options(parser)
    add_store_option(parser)
    add_reading_options(parser)


def run(args: argparse.Namespace) -> None:
    options = reading_options(args)
    with (
        store_from(args, create=True) as store,
        closing(Desk(store, options, title=args.title, locale=args.locale, url=args.url)) as desk,
        closing(DeskServer(desk, args.port)) as server,
    ):
        print(harmless(f"The desk for {store.name} is at\n\n    {server.url}\n\nCtrl-C closes it."), flush=True)
        if not args.no_browser:  # a browser in the terminal would not return
            threading.Thread(target=webbrowser.open, args=[server.single_use_url], daemon=True).start()
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a first reading is stopped too
        server.run()


def _port(text: str) -> int:
    if not text.strip().isdecimal() or int(text) > 65_535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)
