"""English."""

from bbi_filter.analysis.languages.rules import Rules, word_set

ENGLISH = Rules(
    code="en",
    abbreviations=word_set("""
        Benj. Capt. Chas. Col. Edw. Esq. Geo. Hon. Jas. Jno. Lieut. Lt. Maj. Mlle. Mme. Robt. Rt.
        Saml. Sgt. Sr. Thos. Wm.
    """),
    plural_headings=True,
    articles=word_set("a an the"),
    links=word_set("of"),
    conjunction="and",
    contrasts=word_set("or versus vs"),
    place_words=word_set("at in near"),
    connectives=word_set("and as at by for from in of on to with"),
    vague=word_set("""
        above aforementioned another below certain corresponding different entire few following
        former further given latter many more most much next numerous other own particular
        previous resulting said same several similar so-called such various very whole
        called using including having being
    """),
    filler=word_set("""
        appendix aspect case chapter conclusion detail example exercise fact fig figure
        footnote glossary ibid introduction kind lot other overview page paragraph part preface
        remark result review section sort summary thing use vol way
    """),
    partitives=word_set("""
        amount back bit collection couple east end exception front half instance kinds lots
        majority means most north number numbers pair parts percent portion rest series set sets
        side sides sorts south subset terms top variety west
    """),
    owner_link="of",
    honorifics=word_set("""
        abbé admiral archbishop baron bishop canon capt captain cardinal chancellor col colonel
        commander commodore count countess dame dean doctor dr father frau gen general gov
        governor herr hon judge justice lady lieut lieutenant lieut-col lieut-colonel lord lt
        madame major messrs miss mlle mme monsieur mr mrs ms premier president prof professor
        rabbi representative rev reverend secretary senator sergeant signor sir
    """),
    forename_titles=word_set("archbishop bishop canon count countess dame father lady sir"),
    regal=word_set("""
        archduke czar duchess duke emperor empress king pope prince princess queen s saint san
        santa st sultan tsar virgin
    """),
    generic_names=word_set("""
        abbey academy act agency airport algorithm archive army association avenue award bank
        bay beach bill board bridge building bureau canal cape castle cathedral center centre
        channel chapel church city club co code collection college commission committee company
        conference congress convention corporation council county court creek department empire
        equation fort foundation fund gallery garden gardens glacier group gulf hall harbor
        harbour hospital hotel house inc institute institution island islands isle journal lake
        law league library license ltd machine magazine medal memorial method model mont mount
        mountain mountains museum new north ocean office palace park party pass peak plan point
        port press principle prize project railroad railway report republic revolution review
        river road rule school sea series society south springs square state states station
        strait street system test theatre theorem theory tower treaty union university valley
        war bluff cove downs falls plains range sound
        january february march july september october november december
    """),
    place_titles=word_set("cape lake loch mont monte mount mt"),
    place_initials=word_set("d.c u.k u.n u.s u.s.a"),
    naming=word_set("""
        call called calls concept define defined defines dubbed known name named notion
        refer referred so-called term termed terms
    """),
    copulas=word_set("is are means refers denotes consists"),
    synonym_link=(
        r"[,(—]? ?\(?(?:(?:which |who )?(?:is |are |was |were )?"
        r"(?:also|sometimes|often|otherwise|commonly|formerly|or)(?: also| more \w+ly)? "
        r"(?:called|known as|termed|named|referred to as)|a\.?k\.?a\.?|or simply)(?: an?| the)?"
    ),
    synonym_cues=word_set("also sometimes often otherwise commonly formerly or aka a.k.a"),
    synonym_verbs=word_set("called known termed named referred simply aka a.k.a"),
    alternatives=frozenset({"(or", ", or", "(or the", ", or the"}),
    unindexed_titles=(
        r"acknowledge?ments?|about the (?:authors?|editors?|reviewers?)|colophon|dedication"
        r"|(?:list of )?contributors(?: list)?|contributor list|(?:photo|image|picture) credits"
        r"|(?:a |select(?:ed)? |general )?bibliography|works cited|literature cited"
        r"|(?:suggest\w+ (?:for )?)?(?:further|suggested|recommended) readings?"
        r"|transcriber.?s.? notes?|gnu free documentation licen[sc]e|by the same author"
    ),
    reference_titles=r"references?|sources|authorities|literature|readings?|list of references",
    list_titles=(
        r"(?:table of )?contents|(?:list of )?illustrations|(?:general |subject |name )?index"
        r"|list of (?:figures|tables|maps|plates|symbols|abbreviations)|index of \w+"
    ),
    front_titles=(
        r"abstract|key ?words|title page|copyright(?: \w+)?|(?:list of )?(?:abbreviations|acronyms)"
        r"|(?:statutory |thesis |\w+.s )?(?:declaration|certificat(?:e|ion)|approval(?: \w+)?)"
        r"|(?:declaration|statement|certificate) of (?:\w+ )?(?:authorship|originality|integrity)"
        r"|(?:list of )?publications|funding"
    ),
    preface_titles="preface|foreword|summary",
    imprint=(
        r"(?:thesis|dissertation) (?:\w+ ){0,2}(?:submitted|presented)|partial fulfill?ment"
        r"|for the degree of|\bI,? (?:[^.]{1,40}, )?(?:hereby )?(?:declare|certify|confirm) that"
        r"|this is to certify|all rights reserved|©"
    ),
    numbered_title="chapter|part|book|section|appendix|lecture|lesson",
)
