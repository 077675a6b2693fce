"""Write the same lines into each kind of container."""

import html
import io
import textwrap

import docx


def as_txt(lines):
    return "\r\n".join(lines).encode("utf-16")


def as_docx(lines):
    document, file = docx.Document(), io.BytesIO()
    for line in lines:
        document.add_paragraph(line)
    document.save(file)
    return file.getvalue()


def as_html(lines):
    body = "".join(f"<p>{html.escape(line)}</p>\n" for line in lines)
    return f"<html><title>Export</title><script>var a;</script><body>{body}</body></html>".encode()


def as_rtf(lines):
    def escaped(line):
        return "".join(c if c.isascii() and c not in "\\{}" else f"\\u{ord(c)}?" for c in line)

    return ("{\\rtf1\\ansi\n" + "\\par\n".join(map(escaped, lines)) + "}").encode()


def as_pdf(lines, lines_a_page=50):
    """Wrapped at 80 characters, with a running head and the number of each page."""
    lines = [part for line in lines for part in textwrap.wrap(line, 80) or [""]]
    pages = [lines[n : n + lines_a_page] for n in range(0, len(lines), lines_a_page)]
    font = b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    kids = b" ".join(b"%d 0 R" % (4 + 2 * n) for n in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>"]
    objects += [b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(pages), kids), font]
    for number, page in enumerate(pages, 1):
        shown = [*page, "", "", f"Seite {number} von {len(pages)}"]
        strings = (line.encode("cp1252", "replace").hex().encode() for line in shown)
        content = (
            b"BT /F 10 Tf 12 TL 40 800 Td " + b"".join(b"<%s>'\n" % s for s in strings) + b"ET"
        )
        objects += [
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>"
            b"/Contents %d 0 R>>" % (len(objects) + 2),
            b"<</Length %d>>stream\n%s\nendstream" % (len(content), content),
        ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % entry for entry in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF"


WRITERS = {"txt": as_txt, "docx": as_docx, "html": as_html, "rtf": as_rtf, "pdf": as_pdf}
