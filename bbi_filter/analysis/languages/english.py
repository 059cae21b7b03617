"""English."""

from bbi_filter.analysis.languages.rules import Rules, word_set

_RANKS = {
    "mr": word_set("herr m messer messire messrs mister mons monsieur mr señor sieur signor"),
    "mrs": word_set("frau madam madame mme mrs señora signora"),
    "miss": word_set("fräulein mademoiselle miss misses mlle señorita signorina"),
    "doctor": word_set("doctor doctors dr drs prof professor professors"),
    "officer": word_set("""
        admiral brigadier brigadier-general capt captain captains col colonel commandant commander
        commodore gen general generals lieut lieut-col lieut-colonel lieutenant lieutenant-colonel
        lieutenant-general lt maj major major-general marshal sergeant serjeant sgt
    """),
    "clergy": word_set("""
        abbé abbot archbishop archdeacon bishop canon cardinal deacon dean father friar mgr
        monsignor padre parson pastor père rabbi rev reverend
    """),
    "lord": word_set("baron comte count duc duke earl lord marquess marquis vicomte viscount"),
    "saint": word_set("saint st"),
}

_ASPECTS = """
    analysis treatment, anatomy construction structure, capture conquest, cause causation origin,
    cult religion worship, development evolution growth, doctrine dogma principle teaching theory,
    effect outcome result, employment occupation, legend myth, poem poetry verse
"""

ENGLISH = Rules(
    code="en",
    abbreviations=word_set("""
        Benj. Capt. Chas. Col. Edw. Esq. Geo. Hon. Jas. Jno. Lieut. Lt. Maj. Mlle. Mme. Robt. Rt.
        Saml. Sgt. Sr. Thos. Wm.
    """),
    stemmer="english",
    plural_headings=True,
    articles=word_set("a an the"),
    links=word_set("of"),
    conjunction="and",
    contrasts=word_set("or versus vs"),
    place_words=word_set("at in near"),
    site_words=word_set("at near"),
    connectives=word_set("and as at by for from in of on to with"),
    prepositions=word_set("against among as at by for from in into of on to under upon with"),
    owners=word_set("her his its their"),
    personal_owners=word_set("her his"),
    likenesses=word_set("""
        biographies biography bust busts drawing drawings monument monuments painting paintings
        photograph photographs picture pictures portrait portraits statue statues tomb tombs
    """),
    passive_verbs=word_set("are be been being is was were"),
    perfect_verbs=word_set("had has have"),
    negations=word_set(
        "hardly n't neither never no not only perhaps probably rarely scarcely seldom"
    ),
    speech_verbs=word_set("""
        argued argues asserted asserts believed believes declared declares described describes
        discussed discusses explained explains held holds insisted insists maintained maintains
        observed observes regarded regards remarked remarks said says speaks stated states
        suggested suggests taught teaches thinks thought writes wrote
    """),
    about="on",
    defined="defined",
    quoted="quoted",
    vague=word_set("""
        above aforementioned another below certain corresponding different entire few following
        former further given latter many more most much next numerous other own particular
        previous resulting said same several similar so-called such various very whole
        called using including having being
        capita facto fortiori hoc jure posteriori priori situ vitro vivo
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
    aspects=tuple(map(word_set, _ASPECTS.split(","))),
    owner_link="of",
    ranks=tuple(_RANKS.items()),
    honorifics=frozenset().union(*_RANKS.values()) - {*_RANKS["saint"], "m"}
    | word_set("""
        alderman ambassador aunt baroness chancellor chevalier chief comtesse congressman
        congresswoman consul countess cousin dame duchesse gov governor hon judge justice lady
        marquise mayor mistress ms premier president representative secretary senator sir sister
        speaker uncle viceroy
    """),
    regal=_RANKS["saint"]
    | word_set("""
        archduchess archduke caliph czar duchess emperor empress kaiser king pope prince princess
        queen sultan tsar
    """),
    peers=word_set("""
        archbishop baron bishop count countess duchess duke earl marquess marquis prince princess
        viscount
    """),
    courtesy_titles=word_set("capt col dr herr lieut miss mlle mme mr mrs ms prof professor"),
    initial_title="M.",
    forename_titles=word_set("""
        archduchess archduke aunt count countess cousin czar dame duchess duke earl emperor empress
        father kaiser king lady lord miss pope prince princess queen sir sister tsar uncle
    """),
    printed_titles=word_set("dame frau lady lord madame mme mrs sir"),
    male_titles=_RANKS["mr"]
    | _RANKS["lord"]
    | word_set("abbé archduke cardinal czar emperor father king pope prince sir sultan tsar uncle"),
    female_titles=_RANKS["mrs"]
    | _RANKS["miss"]
    | word_set("""
        archduchess aunt baroness comtesse countess dame duchess duchesse empress lady marquise ms
        princess queen sister
    """),
    male_pronouns=word_set("he him himself his"),
    female_pronouns=word_set("her hers herself she"),
    kin=word_set("""
        ancestor aunt brother brothers cousin daughter daughters descendant elder father grandfather
        grandmother grandson husband married mother nephew niece sister son sons uncle widow wife
        younger
    """),
    name_links=word_set("of"),
    epithet_links=word_set("the"),
    dates=word_set("""
        january february march april may june july august september october november december
        jan feb mar apr jun jul aug sep sept oct nov dec
        monday tuesday wednesday thursday friday saturday sunday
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
    """),
    place_titles=word_set("cape lake loch mont mount mt"),
    named_after_places=word_set("""
        battle bay congress council diet edict gulf isle peace sea siege strait straits synod treaty
    """),
    kinds_of_place=word_set("""
        borough city county diocese duchy island parish port province town village
    """),
    place_gloss="place",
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
        r"|also (?:available|by [\w. ]+)|(?:other|more) (?:books|titles) (?:by|from) [\w. ]+"
        r"|(?:the )?full project gutenberg\S* licen[sc]e"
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
