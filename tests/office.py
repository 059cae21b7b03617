"""LibreOffice, headless, as the judge of Word and OpenDocument files."""

from tools import run

_MACRO = """<?xml version="1.0" encoding="UTF-8"?>
<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1"
 script:language="StarBasic">
Sub Export(source)
  Dim hidden(0) As New com.sun.star.beans.PropertyValue
  hidden(0).Name = "Hidden" : hidden(0).Value = True
  Dim pdf(0) As New com.sun.star.beans.PropertyValue
  pdf(0).Name = "FilterName" : pdf(0).Value = "writer_pdf_Export"
  text = StarDesktop.loadComponentFromURL(source, "_blank", 0, hidden())
  text.storeToURL(source + ".opened.pdf", pdf())
  For number = 0 To text.DocumentIndexes.Count - 1
    text.DocumentIndexes.getByIndex(number).update()
  Next
  text.storeToURL(source + ".updated.pdf", pdf())
  text.close(True)
End Sub
</script:module>
"""


def new_profile(folder):
    """A profile of its own, which holds the macro."""
    option = f"-env:UserInstallation={folder.as_uri()}"
    run("soffice", option, "--headless", "--terminate_after_init")
    (folder / "user/basic/Standard/Module1.xba").write_text(_MACRO, "utf-8")
    return option


def export(profile, path):
    """The file as PDF when first opened, and after its indexes are updated."""
    run("soffice", profile, "--headless", f'macro:///Standard.Module1.Export("{path.as_uri()}")')
    return [path.with_name(f"{path.name}.{state}.pdf") for state in ("opened", "updated")]
