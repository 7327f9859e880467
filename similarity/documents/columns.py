"""Which of a table's columns hold the texts, the titles and the identifiers."""

import re
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from similarity.documents.tokens import length
from similarity.errors import InputError
from similarity.tables import Table, header_key, is_number, listed

_SUBJECTS = "subject ticketsubject emailsubject shortdescription betreff sujet objet asunto"
_TITLES = """documenttitle productname headline titel titre nom titulo nombre filename document file
id ticketid docid key sku uri url"""
_TEXTS = """text body content fulltext description abstract summary message article review comment
bodyhtml productdescription reviewtext ticketdescription beschreibung inhalt texte contenu texto
contenido descripcion"""
_TICKETS = """ticketid ticketnumber ticketno ticket ticketnummer issuekey issueid caseid casenumber
conversationid"""
_IDENTIFIERS = "id docid documentid messageid reviewid number no nr reference ref key handle sku"
SUBJECTS, TEXTS, TICKETS = _SUBJECTS.split(), _TEXTS.split(), _TICKETS.split()
TITLES = ["title", *SUBJECTS, "name", *_TITLES.split()]
IDENTIFIERS = [*TICKETS, *_IDENTIFIERS.split()]
_PEOPLE = re.compile(
    "customer|client|kunde|buyer|user|usuario|utilisateur|member|account|contact|patient|author"
    "|requester|reporter|reviewer|sender|assignee|agent|address|adresse"
    "|employee|staff|worker|colleague|mitarbeiter|employe|emplead|manager|supervisor|owner|person$"
    "|student|pupil|teacher|respondent|participant|applicant|candidate|recipient|caller|guest|tenant"
    "|(created|submitted|raised|written|reported|posted)by|assignedto"
    "|(first|last|full|sur|vor|nach)name|^(from|to)$"
)
_THINGS = re.compile(
    "title|name|product|item|article|book|film|movie|song|album|game|recipe|dish|topic|subject"
    "|head|label|page|post|place|city|country|company|brand|course|project|event"
)
_CONTACT = re.compile("mail|correo|courriel|phone|telefon")


@dataclass(frozen=True)
class Columns:
    texts: tuple[str, ...]
    title: str | None
    identifier: str | None


def choose(table: Table, title: str | None, text: Sequence[str], identifier: str | None) -> Columns:
    """What is not given is guessed. A title or an identifier of "" means that there is none."""
    bodies = [table.find(name) for name in text] or _bodies(table)
    subject = _subject(table, bodies)
    if title is None:
        title = subject or _title(table, bodies)
    if title:
        title = table.find(title)
    if subject and not text:
        bodies = [subject, *(name for name in bodies if name != subject)]
    if identifier is None:
        spare = _named(table, IDENTIFIERS, but=[*bodies, title])
        identifier = next((name for name in spare if not _names_people(table, name)), "")
    return Columns(tuple(bodies), title or None, table.find(identifier) if identifier else None)


def recognise(row: Sequence[str]) -> int:
    """A text column is enough to mark the header, and so counts twice."""
    keys = {header_key(cell) for cell in row[:200] if len(cell) < 40}
    return (2 if keys.intersection(TEXTS) else 0) + (1 if keys.intersection(TITLES) else 0)


def holds_text(column: str) -> bool:
    """By its name."""
    return header_key(column) in (*TEXTS, *SUBJECTS, "title")


def header_is_a_document(table: Table) -> bool:
    """Whether the first row reads like the rows below it, and so names no columns."""
    if table.grid.named or not table.sample:
        return False
    lengths = [statistics.median(map(length, _cells(table, name))) for name in table.names]
    wordiest = lengths.index(max(lengths))
    heading = table.header[wordiest]
    others = list(zip(table.names, table.header, strict=True))
    del others[wordiest]
    if recognise([heading]):
        return False
    if any(cell and (is_number(cell) or cell in _cells(table, name)) for name, cell in others):
        return length(heading) > 1
    if not others:
        return length(heading) > 2
    is_sentence = length(heading) > max(2, max(lengths) / 2) and not heading.endswith(("?", ":"))
    return is_sentence and not recognise(table.header)


def _bodies(table: Table) -> list[str]:
    """Those named as texts, or else the one with most words. Numbers and addresses are no words."""
    words = {
        name: sum(
            length(cell)
            for cell in _cells(table, name)
            if not is_number(cell) and not re.fullmatch(r"\w+://\S+", cell)
        )
        for name in table.names
    }
    named = [name for name in table.names if header_key(name) in TEXTS and words[name]]
    wordiest = max(words, key=words.__getitem__)
    if not named and words[wordiest] < 2 * len(table.sample):
        raise InputError(
            f"No column of texts was found among {listed(table.names)}. Name it “text”, or "
            "choose it (--text-column)."
        )
    return named or [wordiest]


def _subject(table: Table, bodies: Sequence[str]) -> str | None:
    """A ticket's or a message's own heading, which is its title and also part of its text."""
    keys = [*SUBJECTS, "title", "summary"] if _named(table, TICKETS) else SUBJECTS
    return next((name for name in _named(table, keys) if [name] != list(bodies)), None)


def _title(table: Table, bodies: Sequence[str]) -> str:
    spare = [name for name in table.names if name not in bodies and any(_cells(table, name))]
    spare = [name for name in spare if not _may_hold_names(table, name)]
    known = _named(table, TITLES, but=bodies)
    return next((name for name in known + spare if not _names_people(table, name)), "")


def _named(table: Table, keys: Sequence[str], but: Sequence[str] = ()) -> list[str]:
    """The filled columns with such names, in the order of the names."""
    names = {header_key(name): name for name in reversed(table.names) if name not in but}
    return [names[key] for key in keys if key in names and any(_cells(table, names[key]))]


def _names_people(table: Table, column: str) -> bool:
    """Titles are shared, so customers and their addresses are never taken for them unasked."""
    key = header_key(column)
    if key in ("name", "nom", "nombre"):  # of a subject, unless there is a way to reach it
        cells = (cell for row in table.sample for cell in row)
        return any(_CONTACT.search(header_key(name)) for name in table.names) or _has_email(cells)
    return bool(_PEOPLE.search(key) or _CONTACT.search(key)) or _has_email(_cells(table, column))


def _may_hold_names(table: Table, column: str) -> bool:
    """For a header that is not known to head things: do its cells read like “Ann Lee”?"""
    cells = [cell for cell in _cells(table, column) if cell]
    like_names = [
        c for c in cells if c.istitle() and re.fullmatch(r"\D+ \D+", c) and c.count(" ") < 3
    ]
    return not _THINGS.search(header_key(column)) and 2 * len(like_names) > len(cells)


def _has_email(cells: Iterable[str]) -> bool:
    return any(re.fullmatch(r"[^@\s]+@[^@\s]+", cell) for cell in cells)


def _cells(table: Table, column: str) -> list[str]:
    place = table.names.index(column)
    return [row[place] for row in table.sample]
