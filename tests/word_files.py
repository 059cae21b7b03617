"""Word files from handwritten XML, and the pieces that real ones are made of."""

import zipfile
from html import escape

W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_NAMESPACES = (
    f'xmlns:w="{W}" xmlns:m="{_OFFICE}/math" xmlns:v="urn:schemas-microsoft-com:vml" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape"'
)
TRACKED = 'w:author="Editor" w:date="2020-01-01T00:00:00Z"'


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def paragraph(*content, style=""):
    """Whatever is not XML is text."""
    inside = "".join(each if each.startswith("<") else run(each) for each in content)
    properties = f'<w:pStyle w:val="{style}"/>' * bool(style)
    return f"<w:p><w:pPr>{properties}</w:pPr>{inside}</w:p>"


def character(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def field(*instructions, result=""):
    """Word often cuts an instruction into several runs."""
    runs = "".join(
        f'<w:r><w:instrText xml:space="preserve">{escape(text)}</w:instrText></w:r>'
        for text in instructions
    )
    return (
        character("begin") + runs + (result and character("separate") + result) + character("end")
    )


def control(properties, content):
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def text_box(content):
    box = (
        '<w:pict><v:shape style="width:200pt;height:40pt" type="#_x0000_t202"><v:textbox>'
        f"<w:txbxContent>{content}</w:txbxContent></v:textbox></v:shape></w:pict>"
    )
    both = f'<mc:Choice Requires="wps">{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>'
    return f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>"


def _relationships(targets):
    rows = "".join(
        f'<Relationship Id="{kind}" Type="{_OFFICE}/relationships/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    return f'<Relationships xmlns="{_PACKAGE}/relationships">{rows}</Relationships>'


def members(body, **others):
    """`others` are the contents of `styles`, `footnotes` and the like."""
    contents = {"document": f"<w:body>{body}<w:sectPr/></w:body>", **others}
    word = "application/vnd.openxmlformats-officedocument.wordprocessingml"
    types = "".join(
        f'<Override PartName="/word/{name}.xml" '
        f'ContentType="{word}.{name}{".main" * (name == "document")}+xml"/>'
        for name in contents
    )
    return {
        "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types"><Default Extension="rels" '
        f'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{types}</Types>',
        "_rels/.rels": _relationships({"officeDocument": "word/document.xml"}),
        "word/_rels/document.xml.rels": _relationships({name: f"{name}.xml" for name in others}),
    } | {
        f"word/{name}.xml": f"<w:{name} {_NAMESPACES}>{xml}</w:{name}>"
        for name, xml in contents.items()
    }


def pack(path, contents):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in contents.items():
            archive.writestr(name, data)
    return path


def unpack(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def edited_book():
    """A manuscript as it comes back from a publisher. Each fish stands in one kind of place."""
    body = [
        paragraph("Rivers", style="Kapitel"),
        paragraph("The sal", run("mon"), " & the trout swim  up the Rhône, and the pike waits."),
        paragraph(
            "Below the weir ",
            f'<w:ins w:id="1" {TRACKED}>{run("a perch lies still ")}</w:ins>',
            f'<w:del w:id="2" {TRACKED}><w:r><w:delText>a zander hunts </w:delText></w:r></w:del>',
            run(
                "and a tench feeds", f'<w:i/><w:rPrChange w:id="3" {TRACKED}><w:rPr/></w:rPrChange>'
            ),
            " in the mud.",
        ),
        paragraph(
            '<w:commentRangeStart w:id="4"/>',
            "The barbel likes gravel",
            '<w:commentRangeEnd w:id="4"/><w:r><w:commentReference w:id="4"/></w:r>',
            field(' ADDIN ZOTERO_ITEM CSL_CITATION {"id":"a"} ', result=run(" (Roach 1999)")),
            " and fast water.",
            '<w:r><w:footnoteReference w:id="2"/></w:r><w:r><w:endnoteReference w:id="2"/></w:r>',
        ),
        paragraph(text_box(paragraph("A minnow", field(' XE "bait" '))), "Small ones keep away."),
        control('<w:alias w:val="Box"/>', paragraph("Old carp") + paragraph("They like ponds.")),
        paragraph("Ask ", control("<w:text/>", run("the bream society")), " for a permit."),
        '<w:tbl><w:tblGrid><w:gridCol w:w="4000"/></w:tblGrid>'
        f"<w:tr><w:tc>{paragraph('One chub a day')}</w:tc></w:tr></w:tbl>",
        paragraph("Lakes", style="Kapitel"),
        '<w:p><w:r w:rsidR="00A1"><w:t>Below, a char</w:t><w:tab/><w:t>rests.</w:t></w:r></w:p>',
        paragraph("The salmon", field(' XE "salmon" \\b '), " passes through in spring."),
        paragraph(
            '<w:r><w:br w:type="page"/></w:r>',
            "A gray\xadling, too, ",
            run("ruffe", "<w:vanish/>"),
            "is seen.",
        ),
        paragraph(field(" ADDIN ZOTERO_BIBL {} ", result=run("Roach, A. 1999. The Rudd."))),
    ]
    return members(
        "".join(body),
        styles='<w:style w:type="paragraph" w:styleId="berschrift1"><w:name w:val="heading 1"/>'
        '</w:style><w:style w:type="paragraph" w:styleId="Kapitel"><w:name w:val="Kapitel"/>'
        '<w:basedOn w:val="berschrift1"/></w:style>',
        footnotes=f'<w:footnote w:id="2">{paragraph("So does the gudgeon, too.")}</w:footnote>',
        endnotes=f'<w:endnote w:id="2">{paragraph("The loach hides under stones.")}</w:endnote>',
        comments=f'<w:comment w:id="4" {TRACKED}>{paragraph("Or the dace?")}</w:comment>',
    )
