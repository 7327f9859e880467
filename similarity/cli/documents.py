"""`similarity documents`."""

import sys
from argparse import Namespace

import pandas as pd

from similarity.cli import flags, output
from similarity.documents import model
from similarity.documents.boilerplate import summary
from similarity.documents.corpus import Corpus
from similarity.documents.duplicates import near_duplicates
from similarity.documents.meaning import Embeddings, MeaningSpace
from similarity.documents.neighbours import all_neighbours, rank
from similarity.documents.reading import read_corpus
from similarity.documents.space import MATCHES, Space
from similarity.documents.themes import ThemeFinder
from similarity.documents.words import FORMULAS, Weighting, WordSpace
from similarity.errors import InputError
from similarity.sections import changed
from similarity.tables import FileOptions
from similarity.vectors import METRICS


def register(add_command: flags.AddCommand) -> None:
    parser = add_command("documents", help="the nearest documents, or their themes, as CSV")
    parser.add_argument("files", nargs="+", metavar="FILE", help="tables, text files or a folder")
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("--query", metavar="TITLE", help="the neighbours of the document with this title or id")
    add("--text", help="the neighbours of any text")
    add("--all", action="store_true", help="the neighbours of every document")
    # Given without its number, each of these is None. Not given, it is False.
    add(
        "--duplicates",
        nargs="?",
        type=float,
        default=False,
        metavar="COSINE",
        help="groups (0.9; by meaning 0.95)",
    )
    add(
        "--themes",
        nargs="?",
        type=flags.positive,
        default=False,
        metavar="N",
        help="each document's theme (as many as suit)",
    )
    add = parser.add_argument
    add("--match", choices=MATCHES, default="words", help="(words) meaning downloads a model once")
    add("--metric", choices=METRICS, default="cosine", help="(cosine)")
    add("--keep-boilerplate", action="store_true", help="count signatures in meaning and themes")
    add("--excerpts", action="store_true", help="add how each text begins")
    flags.add_output(parser)
    add = parser.add_argument_group("weighting of words").add_argument
    add("--idf", choices=list(FORMULAS), default="plus-one", help="(plus-one)")
    add("--stop-words", action="store_true", help="leave out English stop words")
    add("--no-single-characters", action="store_true", help="take words as scikit-learn does")
    add("--normalise", action="store_true", help="scale every vector to length 1")
    add = parser.add_argument_group("columns (each is worked out unless given)").add_argument
    add("--title-column", metavar="NAME")
    add("--text-column", action="append", metavar="NAME", help="may be repeated")
    add("--id-column", metavar="NAME", help="'' for none")
    flags.add_file(parser)
    parser.set_defaults(run=documents)


def documents(arguments: Namespace) -> None:
    options = changed(FileOptions(), **flags.given(arguments, FileOptions))
    columns = arguments.title_column, arguments.text_column or (), arguments.id_column
    corpus = read_corpus(arguments.files, options, *columns)
    space = _space(corpus, arguments)
    table, notes = _answer(space, arguments)
    output.note(dict.fromkeys([*corpus.notes, *space.notes(), *summary(space.left_out), *notes]))
    if arguments.excerpts:
        table = space.with_excerpts(table)
    output.write(table, arguments.output, arguments.files)


def _space(corpus: Corpus, arguments: Namespace) -> Space:
    single = not arguments.no_single_characters
    weighting = Weighting(arguments.idf, arguments.stop_words, single, arguments.normalise)
    if arguments.match == "words":
        return WordSpace(corpus, weighting)
    if weighting not in (Weighting(), Weighting(normalise=True)):
        raise InputError("The flags that weight words do not apply to --match meaning.")
    if model.needs_download():
        print(model.download_notice(), file=sys.stderr)  # now, and not after the results
    embeddings = Embeddings(model.load())
    with output.progress("Reading for meaning") as progress:
        return MeaningSpace(corpus, embeddings, arguments.keep_boilerplate, progress)


def _answer(space: Space, arguments: Namespace) -> tuple[pd.DataFrame, list[str]]:
    """The table that was asked for, and any notes on it."""
    top = arguments.top or 10
    with output.progress("Comparing") as progress:
        if arguments.all:
            return all_neighbours(space, arguments.metric, top, progress), []
        if arguments.duplicates is not False:
            return near_duplicates(space, arguments.duplicates, progress), []
        if arguments.themes is not False:
            finder = ThemeFinder(space, arguments.keep_boilerplate)
            return finder.themes(arguments.themes).table(), summary(finder.left_out)
    pasted = arguments.query is None
    query = space.pasted(arguments.text) if pasted else space.document(arguments.query)
    return rank(space, query, arguments.metric).table(top), list(query.notes)
