"""`similarity documents`."""

from argparse import Namespace

from similarity.cli import flags, output
from similarity.documents.corpus import read_corpus
from similarity.documents.duplicates import near_duplicates
from similarity.documents.neighbours import all_neighbours, rank
from similarity.documents.space import FORMULAS, Space, Weighting
from similarity.sections import changed
from similarity.tables import FileOptions, listed
from similarity.vectors import METRICS


def register(add_command: flags.AddCommand) -> None:
    parser = add_command("documents", help="the nearest documents, as CSV")
    parser.add_argument("files", nargs="+", metavar="FILE", help="a table, text files or a folder")
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("--query", metavar="TITLE", help="the neighbours of this document")
    add("--text", help="the neighbours of any text")
    add("--all", action="store_true", help="the neighbours of every document")
    add("--duplicates", nargs="?", type=float, const=0.9, metavar="COSINE", help="groups (0.9)")
    parser.add_argument("--metric", choices=METRICS, default="cosine", help="(cosine)")
    flags.add_output(parser)
    add = parser.add_argument_group("weighting").add_argument
    add("--idf", choices=list(FORMULAS), default="plus-one", help="(plus-one)")
    add("--stop-words", action="store_true", help="leave out English stop words")
    add("--no-single-characters", action="store_true", help="leave out one-character words")
    add("--normalise", action="store_true", help="scale every vector to length 1")
    parser.add_argument("--title-column", metavar="NAME")
    parser.add_argument("--text-column", action="append", metavar="NAME", help="may be repeated")
    flags.add_file(parser)
    parser.set_defaults(run=documents)


def documents(arguments: Namespace) -> None:
    options = changed(FileOptions(), **flags.given(arguments, FileOptions))
    single, top = not arguments.no_single_characters, arguments.top or 10
    weighting = Weighting(arguments.idf, arguments.stop_words, single, arguments.normalise)
    with output.progress("Comparing") as progress:
        corpus = read_corpus(
            arguments.files, options, arguments.title_column, arguments.text_column or ()
        )
        space = Space(corpus, weighting)
        notes = [f"Left out, having no word that counts: {listed(space.blank)}."] * bool(
            space.blank
        )
        if arguments.all:
            table = all_neighbours(space, arguments.metric, top, progress)
        elif arguments.duplicates is not None:
            table = near_duplicates(space, arguments.duplicates, progress)
        else:
            pasted = arguments.query is None
            query = space.pasted(arguments.text) if pasted else space.document(arguments.query)
            table = rank(space, query, arguments.metric).table(top)
            notes += [f"Not in the corpus: {listed(query.unknown)}."] * bool(query.unknown)
    output.note([*corpus.notes, *notes])
    output.write(table, arguments.output, arguments.files)
