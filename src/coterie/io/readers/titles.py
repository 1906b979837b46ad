"""What the title of a column or attribute says. No word here belongs to one field of study."""

import re
from collections.abc import Iterator, Sequence
from itertools import count, pairwise, product, takewhile


def _list(text: str) -> list[str]:
    return text.split()


# In the order of preference.
WEIGHTS = _list("""weight weights w wt combinedscore strength value count counts frequency freq n
    score similarity intensity amount volume rating gewicht poids peso""")
IDENTIFIERS = _list("node nodeid id name vertex nodename nodes")
GROUPS = _list("""community communities group groups cluster class truth groundtruth category
    partition module block membership modularityclass faction club celltype seuratclusters leiden
    louvain""")
LABELS = _list("label labels")  # of a group or, in Gephi, of a node
TOTALS = _list("total totals grandtotal sum all summe gesamt")
GENERIC = _list("id name node vertex source target type weight")  # and seldom the name of a node
_IDS = IDENTIFIERS + _list("ids names key code index idx no nr suid uid uuid")
_TIMES = _list("""ts time timestamp timeset datetime date day week month year yr hour epoch unixtime
    created updated since until when period wave season datum zeit jahr""")
_KINDS = _list("type types kind category class status color colour lat lon lng latitude longitude")
# Numbers under these say nothing of a tie's strength.
_NO_WEIGHTS = _list("""t start end label layer relation relationship interaction sign direction
    directed group book episode chapter""")
# Numbers under these grow as a tie weakens.
_DISTANCES = _list("""distance distances dist dists dissimilarity dissim divergence euclidean
    length cost costs penalty km kilometres kilometers metres meters miles hops latency delay
    error stderr rmse rmsd mismatch mismatches rank
    p fdr lfdr fwer bonferroni bonf holm significance""")
_ADJUSTED = "(adj|adjust|adjusted|corrected|fdr|bh|bonf|raw|nom|perm)"
_P_VALUE = re.compile(rf"{_ADJUSTED}?([pq]|[pqe]val(ue)?s?){_ADJUSTED}?")
_SOURCES = _list("source src from origin orig sender send start quelle von origen")
_TARGETS = _list("""target tgt trg dst dest destination sink to receiver receive recipient end ziel
    nach cible destino""")
_ROLES = [*product(_SOURCES, _TARGETS), ("ego", "alter"), ("citing", "cited")]
# The two marks of a pair of titles. Any further mark in a header rules the pair out: 1, 2 and 3
# are a series.
_TWINS = _list("""1/2/0/3 0/1/2 a/b/c i/j/k u/v left/right head/tail parent/child subject/object
    er/ee or/ee""")
_ENDINGS = _SOURCES + _TARGETS + _list("a b c er or ee")
MAX_TITLES = 300  # a wider table is searched for its ends this far


def title_words(title: str) -> list[str]:
    """The words of a title: `FromNodeId`, `from_node_id` and `from node id` have the same."""
    # Neo4j writes `:START_ID(Person)` and `count:int`.
    title = re.sub(r"^.*(:(START|END)_ID)(\(.*\))?$|:(int|long|float|double)$", r"\1", title)
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title).casefold())


def title_key(title: str) -> str:
    """A title without its case, spaces and punctuation."""
    return "".join(title_words(title))


def is_blank(title: str) -> bool:
    """Whether there is no title, or only the one that pandas makes up for row labels."""
    return title_key(title) in ("", "unnamed0")


def first_titled(titles: Sequence[str], wanted: Sequence[str]) -> int | None:
    keys = [title_key(title) for title in titles]
    return next((keys.index(word) for word in wanted if word in keys), None)


def _has(title: str, wanted: list[str]) -> bool:
    return any(word in wanted for word in (title_key(title), *title_words(title)))


def names_id(title: str) -> bool:
    """Also for `userid`, but not for `paid` or `valid`."""
    return _has(title, _IDS) or bool(re.search("(?<!pa)(?<!val)id$", title_key(title)))


def names_time(title: str) -> bool:
    return _has(title, _TIMES)


def names_weight(title: str) -> bool:
    return title_key(title) in WEIGHTS or "weight" in title_words(title)


def names_distance(title: str) -> bool:
    """Whether a smaller number is a closer tie, as with `km`, `padj` and `BLAST E-value`."""
    words = title_words(title)
    # The q of `q1` is a question, so a word counts alone only if it is longer or the whole title.
    phrases = [title_key(title), *map("".join, pairwise(words)), *(w for w in words if w[1:])]
    return _has(title, _DISTANCES) or any(map(_P_VALUE.fullmatch, phrases))


def names_other_than_weight(title: str) -> bool:
    return names_id(title) or names_distance(title) or _has(title, _TIMES + _KINDS + _NO_WEIGHTS)


def names_property(title: str) -> bool:
    """Whether a column says when, what kind, where or how much, rather than who."""
    return _has(title, _TIMES + _KINDS + WEIGHTS)


def are_positions(titles: Sequence[str]) -> bool:
    """Whether the titles only number the columns, as `V1` in R and `_c0` in Spark do."""
    keys = map(title_key, titles)
    return all(re.fullmatch(r"(v|c|f|col|column|field|var)?\d*", key) for key in keys)


def role_pairs(titles: Sequence[str]) -> list[tuple[int, int]]:
    """Columns titled like `source` and `target`, or `from_id` and `to_id`, from the left."""
    return _pairs(titles, _ROLES)


def twin_pairs(titles: Sequence[str]) -> list[tuple[int, int]]:
    """Columns titled like `node1` and `node2`, `Gene A` and `Gene B`, or `payer` and `payee`."""
    return _pairs(titles, [marks.split("/") for marks in _TWINS])


def _pairs(titles: Sequence[str], marks: Sequence[Sequence[str]]) -> list[tuple[int, int]]:
    marked = _stems_and_marks(titles)
    pairs = {
        (column, marked[stem, second])
        for (stem, mark), column in marked.items()
        for first, second, *others in marks
        if mark == first and (stem, second) in marked
        if not any((stem, other) in marked for other in others)
    }
    return sorted(pairs, key=min)


def numbered_columns(titles: Sequence[str]) -> list[int]:
    """The first columns titled like `friend 1`, `friend 2` and so on."""
    marked = _stems_and_marks(titles)
    for stem, mark in marked:
        if stem and mark == "1" and (stem, "2") in marked:
            numbered = ((stem, str(number)) for number in count(1))
            return [marked[each] for each in takewhile(marked.__contains__, numbered)]
    return []


def common_stem(one: str, other: str) -> str:
    """What the titles of a pair have in common: `type` in TYPEA and TYPEB."""
    stems = [{stem for stem, _ in _divisions(title_words(title))} for title in (one, other)]
    return max(sorted(stems[0] & stems[1]), key=len, default="")


def _stems_and_marks(titles: Sequence[str]) -> dict[tuple[str, str], int]:
    """The first column for each way to divide a title into a stem and a mark."""
    found: dict[tuple[str, str], int] = {}
    for column, title in enumerate(titles[:MAX_TITLES]):
        for division in () if title.isdecimal() else _divisions(title_words(title[:100])):
            found.setdefault(division, column)
    return found


def _divisions(parts: list[str]) -> Iterator[tuple[str, str]]:
    for at, word in enumerate(parts):
        yield "".join(parts[:at] + parts[at + 1 :]), word
    # For titles whose marks are not set apart, such as ENTITYA and payer_id.
    whole = "".join(parts[:-1] if parts[1:] and parts[-1] in _IDS else parts)
    for mark in _ENDINGS:
        if whole.startswith(mark) and mark in _SOURCES + _TARGETS:
            yield whole.removeprefix(mark), mark
        if whole.endswith(mark):
            yield whole.removesuffix(mark), mark
