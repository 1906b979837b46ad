"""A sentence for a methods section on how a result was made, with its references."""

from coterie.api import resolve_method
from coterie.core.errors import CoterieError
from coterie.core.result import Result
from coterie.core.strings import join_parts

SOFTWARE = "The Coterie developers. Coterie: community detection in networks, version {}."
DEFAULT_REFERENCES = (
    "Blondel, Guillaume, Lambiotte and Lefebvre (2008), Journal of Statistical Mechanics P10008",
    "Newman (2016), Physical Review E 94:052315",
)
DEFAULT_METHOD = (
    "its default method, a consensus hierarchy of runs of the Louvain method [2] over a range of "
    "resolutions, refined under the degree-corrected planted partition model [3]"
)


def citation(result: Result) -> str:
    """The sentence, a blank line, and the numbered references."""
    made = result.provenance
    method, references = _method_in_words(made.method)
    limits = made.parameters
    settings = join_parts(
        made.method.startswith("nested(") and made.method.removeprefix("nested(")[:-1],
        made.k and f"k = {made.k}",
        *(f"{name} = {limits[name]}" for name in ("min_size", "max_size") if name in limits),
        limits.get("overlap") is True and "with overlaps",
        made.searched and f"{' and '.join(made.searched)} chosen from a grid",
        made.seed is not None and f"seed {made.seed}",
    )
    software = f"Coterie {made.version} [1]"
    sentence = f"Communities were found with {software}, using {method}"
    if made.seed is None:
        sentence = f"Communities ({made.method}) were analysed with {software}"
    elif settings:
        sentence += f" ({settings})"
    if getattr(result, "previous", None) is not None:
        sentence += ", and carried on from an earlier result"
    entries = [SOFTWARE.format(made.version), *(f"{each}." for each in references)]
    return f"{sentence}.\n\n" + "\n".join(f"[{n}] {entry}" for n, entry in enumerate(entries, 1))


def _method_in_words(written: str) -> tuple[str, list[str]]:
    if written.partition("(")[0] == "nested":
        return DEFAULT_METHOD, list(DEFAULT_REFERENCES)
    try:
        declared, _ = resolve_method(written, {})
    except CoterieError:  # such as a consensus, or a plug-in that is no longer installed
        return f"the method {written}", []
    references = [each for each in declared.citation.split("; ") if each]
    marks = ", ".join(str(number + 2) for number in range(len(references)))
    variant = "a simplified form of " * bool(declared.simplifies)
    return f"{variant}the method {written}" + f" [{marks}]" * bool(marks), references
