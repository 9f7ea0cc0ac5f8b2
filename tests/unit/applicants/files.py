"""Small applicant files for the tests, written in each format."""

import csv
import io
import json
import zipfile

import xlsxwriter

HEADER = ["Applicant ID", "Name", "GCEA", "UAS", "Leadership", "PIQ1", "Gender", "Type"]
ROWS = [
    [
        *("00017", "Zoë Müller", "H2 Physics: A; H2 Maths: B", "87.5"),
        "Captain, Badminton, 2024\nMember, Choir, 2023",
        *('"Try again," she said; it’s a café.\n\nSo I did.', "F", "Offered"),
    ],
    ["NA", "José Tan", "H2 Physics: C", "70.25", "President, Chess", "I like rain.", "M", "DENY"],
    ["1E5", "Li Wei", "H2 Physics: B", "90", "", "My budget < $500 and <b> too.", "F", "Waitlist"],
    ["12345678901234567890", "Ana Lim", "H1 Art: D", "", "Editor, News", "I write.", "M", ""],
]
TABLE = [HEADER, *ROWS]


def delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def records(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def json_lines(rows):
    return "".join(json.dumps(record) + "\n" for record in records(rows))


def workbook(sheets, finish=lambda book: None):
    content = io.BytesIO()
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(content, options) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                for column, cell in enumerate(row):
                    write = sheet.write_string if cell and isinstance(cell, str) else sheet.write
                    write(number, column, cell)
        finish(book)
    return content.getvalue()


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def open_document(rows, manifest=""):
    def cell(text):
        lines = text.replace("&", "&amp;").replace("<", "&lt;").split("\n")
        paragraphs = "".join(f"<text:p>{line}</text:p>" for line in lines)
        return f'<table:table-cell office:value-type="string">{paragraphs}</table:table-cell>'

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": f"<manifest:manifest>{manifest}</manifest:manifest>",
            "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="A">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )


def word(body):
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    return zipped(
        {"word/document.xml": f'<document xmlns="{space}"><body>{body}</body></document>'}
    )


def pdf(*pages, trailer=""):
    """Each page is a list of lines, or None for a picture."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Courier>>"]
    for lines in pages:
        drawn = (
            "q 500 0 0 700 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"
            if lines is None
            else f"BT /F 10 Tf 14 TL 40 700 Td {' '.join(f'({line}) Tj T*' for line in lines)} ET"
        )
        objects.append(f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream")
        objects.append(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects)} 0 R>>"
        )
    kids = " ".join(f"{5 + 2 * page} 0 R" for page in range(len(pages)))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF\n".encode()


def write(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, list):
        content = delimited(content)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
