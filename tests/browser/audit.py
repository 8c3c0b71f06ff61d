#!/usr/bin/env python3
"""Open the HTML of `authz audit` in headless Chromium: hostile names, the filters, no scripts, and print.

usage: tests/browser/audit.py [FOLDER]

It needs `cargo build`, `pip install playwright`, and Chromium on PATH or in CHROMIUM. AUTHZ names another
binary. The pages, screenshots and a PDF are left in FOLDER, which is target/tmp/browser by default.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
AUTHZ = os.environ.get("AUTHZ", str(ROOT / "target" / "debug" / "authz"))
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
MARKUP = '"><img src=x onerror=alert(1)>'
SCRIPT = "</script><script>alert(2)</script>"


def audit(files: dict[str, str], words: list[str], page: Path) -> Path:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            path = Path(folder, name)
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, encoding="utf-8")
        ran = subprocess.run([AUTHZ, "audit", *words], cwd=folder, capture_output=True, check=False)
    assert ran.returncode in (0, 3), ran.stderr.decode()
    page.write_bytes(ran.stdout)
    return page


def estate(size: int, page: Path) -> Path:
    """A chain of queue managers, every other one in a cluster. Each fifth receiver has no MCAUSER."""
    files = {"members.txt": "mqm:x:1:mqm\nmca:x:2:mcauser\napps:x:3:alice\naudit:x:4:bob\n"}
    for number in range(1, size + 1):
        before, own, after = (f"QM{it:03}" for it in (number - 1, number, number + 1))
        user = " " if number % 5 == 2 else "mcauser"
        lines = [
            "DEFINE QLOCAL(PAY.IN)",
            f"DEFINE QLOCAL({after}) USAGE(XMITQ)",
            f"DEFINE CHANNEL({own}.{after}) CHLTYPE(SDR) CONNAME('{after}') XMITQ({after})",
            f"DEFINE CHANNEL({before}.{own}) CHLTYPE(RCVR) MCAUSER('{user}')",
            "SET AUTHREC OBJTYPE(QMGR) GROUP('mca') AUTHADD(CONNECT,INQ,SETALL)",
            "SET AUTHREC OBJTYPE(QMGR) GROUP('apps') AUTHADD(CONNECT)",
            "SET AUTHREC PROFILE('PAY.**') OBJTYPE(QUEUE) GROUP('apps') AUTHADD(PUT)",
            "SET AUTHREC PROFILE('LOG.**') OBJTYPE(QUEUE) GROUP('audit') AUTHADD(BROWSE)",
        ]
        if number % 2:
            cluster = "EAST" if number <= max(size // 2, 3) else "WEST"
            lines.append(f"DEFINE CHANNEL(TO.{own}) CHLTYPE(CLUSRCVR) CLUSTER({cluster}) MCAUSER('mcauser')")
        files[f"dumps/{own}.mqsc"] = "\n".join(lines) + "\n"
    return audit(files, ["--estate", "dumps", "--members", "members.txt"], page)


@contextmanager
def opened(browser: Browser, path: Path, scripts: bool = True) -> Iterator[Page]:
    """Fails if the page loads anything, opens a dialog, throws, or breaks its own policy."""
    page = browser.new_page(viewport={"width": 1280, "height": 900}, java_script_enabled=scripts)
    faults: list[str] = []
    page.on("request", lambda it: faults.append(it.url) if it.url != path.as_uri() else None)
    page.on("dialog", lambda it: faults.append(f"dialog: {it.message}"))
    page.on("pageerror", lambda it: faults.append(it.message))
    page.on("console", lambda it: faults.append(it.text))
    page.goto(path.as_uri())
    yield page
    assert not faults, faults
    page.close()


def row(page: Page, section: str, text: str) -> Locator:
    return page.locator(f"#{section} tbody tr", has_text=text).first


def names_stay_text(browser: Browser, out: Path) -> None:
    qpid = {f"{MARKUP}.acl": f"acl allow ann@QPID consume queue name={SCRIPT}\nacl deny all all\n"}
    with opened(browser, audit(qpid, ["-f", *qpid], out / "hostile-qpid.html")) as page:
        assert page.title() == f"Access review of {MARKUP}.acl"
        expect(row(page, "access", SCRIPT)).to_be_visible()
        assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)

    rules = (
        f"DEFINE TOPIC(T) TOPICSTR('{SCRIPT}/\u202eevil')\n"
        f"SET AUTHREC PROFILE(T) OBJTYPE(TOPIC) GROUP('{MARKUP}') AUTHADD(SUB)\n"
        "DEFINE CHANNEL(IN) CHLTYPE(RCVR)\n"
    )
    files = {f"dumps/{MARKUP}.mqsc": rules, "dumps/QM2.mqsc": rules, "members.csv": "user,group\n<b>eve</b>,mqm\n"}
    words = ["--estate", "dumps", "--members", "members.csv"]
    with opened(browser, audit(files, words, out / "hostile-mq.html")) as page:
        assert (page.locator("img, main b").count(), page.locator("script").count()) == (0, 1)
        expect(page.locator("svg .node title", has_text=MARKUP)).to_have_count(1)
        expect(row(page, "administrators", "<b>eve</b>")).to_be_visible()
        page.fill("#by-user", MARKUP)
        expect(page.locator("#filtered")).to_contain_text(MARKUP)
        expect(row(page, "access", f"{SCRIPT}/\\u{{202e}}evil")).to_be_visible()
        page.screenshot(path=out / "hostile.png", full_page=True)


def filters_follow_groups_and_wildcards(browser: Browser, path: Path) -> None:
    with opened(browser, path) as page:
        pay, log = row(page, "access", "PAY.**"), row(page, "access", "LOG.**")
        page.fill("#by-user", "alice")
        expect(log).to_be_hidden()
        expect(pay).to_be_visible()
        page.fill("#by-user", "")
        page.fill("#by-object", "log.today")
        expect(pay).to_be_hidden()
        expect(log).to_be_visible()
        # What a review leaves out is never filtered away, and a filtered printout says that it is one.
        expect(row(page, "gaps", "sudo")).to_be_visible()
        page.emulate_media(media="print")
        expect(page.locator("#filtered")).to_be_visible()
        page.emulate_media(media="screen")
        page.fill("#by-object", "")
        expect(pay).to_be_visible()


def reads_without_scripts_and_prints(browser: Browser, path: Path, out: Path) -> None:
    with opened(browser, path, scripts=False) as page:
        expect(page.locator("#filter")).to_be_hidden()
        expect(page.locator(".sign")).to_be_in_viewport(ratio=1)
        expect(row(page, "map", "YES")).to_be_visible()
        page.screenshot(path=out / "page.png", full_page=True)
        page.pdf(path=out / "review.pdf", format="A4")


def the_map_grows_linearly(browser: Browser, size: int, path: Path, out: Path) -> None:
    with opened(browser, path) as page:
        expect(page.locator("figure > svg .node.qmgr")).to_have_count(size)
        assert page.locator("figure > svg .edge").count() <= 2 * size + 2
        # The sign tells a dangerous channel to those who see no red.
        expect(page.locator("figure > svg .mark.grave text")).to_have_text(["!"] * ((size + 3) // 5))
        page.set_viewport_size({"width": 1280, "height": 1400})
        page.locator("figure").screenshot(path=out / f"map-{size}.png")


def main() -> None:
    out = Path(sys.argv[1] if len(sys.argv) > 1 else ROOT / "target" / "tmp" / "browser").resolve()
    out.mkdir(parents=True, exist_ok=True)
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium") or sys.exit("no chromium on PATH")
    pages = {size: estate(size, out / f"estate-{size}.html") for size in (3, 12, 200)}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        names_stay_text(browser, out)
        filters_follow_groups_and_wildcards(browser, pages[3])
        reads_without_scripts_and_prints(browser, pages[3], out)
        for size, path in pages.items():
            the_map_grows_linearly(browser, size, path, out)
    print(f"passed; see {out}")


if __name__ == "__main__":
    main()
