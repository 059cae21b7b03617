"""German."""

from bbi_filter.analysis.languages.rules import Rules, word_set

GERMAN = Rules(
    code="de",
    capital_nouns=True,
    articles=word_set("der die das den dem des ein eine einen einem einer eines"),
    links=word_set("der des von"),
    conjunction="und",
    contrasts=word_set("bzw oder versus vs"),
    place_words=word_set("aus in"),
    connectives=word_set("als bei für im in mit und von"),
    prepositions=word_set("bei für im in mit von"),
    vague=frozenset(
        stem + ending
        for stem in word_set("""
            ander beid bestimmt eigen einzeln entsprechend folgend ganz genannt gewiss gleich
            jeweilig letzter obig solch sogenannt verschieden viel weiter
        """)
        for ending in ("e", "em", "en", "er", "es")
    ),
    filler=word_set("""
        abb abbildung abschnitt anhang art aufgabe beispiel einleitung fall fig figur kapitel
        seite tabelle teil überblick übung vorwort weise zusammenfassung
    """),
    partitives=word_set("anzahl ende hälfte menge reihe rest teile"),
    honorifics=word_set("bischof doktor dr frau general graf herr herrn kardinal prof professor"),
    regal=word_set("herzog kaiser kaiserin könig königin papst prinz prinzessin sankt st zar"),
    ranks=(
        ("mr", word_set("herr herrn")),
        ("mrs", word_set("frau")),
        ("doctor", word_set("doktor dr prof professor")),
    ),
    peers=word_set("bischof graf herzog prinz"),
    forename_titles=word_set(
        "graf herzog kaiser kaiserin könig königin papst prinz prinzessin zar"
    ),
    male_titles=word_set("graf herr herrn herzog kaiser kardinal könig papst prinz zar"),
    female_titles=word_set("frau kaiserin königin prinzessin"),
    kin=word_set("bruder enkel mutter neffe onkel schwester sohn tochter vater witwe"),
    place_gloss="Ort",
    generic_names=word_set("akademie gesellschaft institut platz straße universität verlag"),
    naming=word_set("""
        begriff bezeichnen bezeichnet genannt heißen heißt nennen nennt sogenannte sogenannten
        sogenannter sogenanntes
    """),
    copulas=word_set("ist sind bedeutet bezeichnet genannt"),
    synonym_link=r"(?:, | ?\()(?:oder )?auch(?: genannt)?:?(?: der| die| das| eine?)?",
    synonym_cues=word_set("auch oder"),
    synonym_verbs=word_set("auch"),
    alternatives=frozenset({"(oder", "oder auch"}),
    unindexed_titles=(
        r"dank(?:sagung(?:en)?)?|impressum|widmung|bibliogra(?:ph|f)ie|literaturverzeichnis"
        r"|quellenverzeichnis|weiterführende literatur|über (?:den|die) autor(?:in|en)?"
    ),
    reference_titles="literatur|quellen",
    list_titles=(
        r"inhalt(?:sübersicht)?|(?:inhalts|abbildungs|tabellen|abkürzungs|stichwort|sach|namens?)"
        r"verzeichnis|(?:sach|namens?|personen)?register|index"
    ),
    front_titles=(
        r"abstract|zusammenfassung|kurzfassung|sperrvermerk|abkürzungen"
        r"|(?:selb(?:st)?ständigkeits|eigenständigkeits)?erklärung"
        r"|(?:eidesstattliche|ehrenwörtliche) (?:erklärung|versicherung)"
    ),
    preface_titles="vorwort|geleitwort",
    imprint=(
        r"zur erlangung de[sr]|vorgelegt von|hiermit (?:erkläre|versichere) ich"
        r"|ich (?:erkläre|versichere) hiermit|alle rechte vorbehalten|©"
    ),
    numbered_title="kapitel|teil|buch|abschnitt|anhang",
)
