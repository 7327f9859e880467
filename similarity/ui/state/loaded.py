"""A workspace's files as data. Each is read once, and again when a file or a correction changes."""

import streamlit as st

from similarity.documents import reading as documents
from similarity.documents.corpus import Corpus
from similarity.documents.settings import CorpusReading
from similarity.purchases.dataset import Purchases
from similarity.purchases.reading.options import Reading
from similarity.purchases.reading.read import outlines, read_purchases
from similarity.purchases.shop.catalogue import Catalogue, read_catalogue
from similarity.tables import File, FileOptions
from similarity.ui.state import memory, session
from similarity.ui.state.workspace import Subject


def purchases(files: tuple[File, ...], reading: Reading) -> Purchases:
    def read() -> Purchases:
        with memory.room_to_read(files):
            return read_purchases(files, reading)

    with st.spinner("Reading the purchases…"):
        return session.remember("purchases", (files, reading), read)


def catalogue(file: File, encoding: str | None) -> Catalogue:
    def read() -> Catalogue:
        with memory.room_to_read([file]):
            return read_catalogue(file, FileOptions(encoding=encoding))

    return session.remember("catalogue", (file, encoding), read)


def corpus(files: tuple[File, ...], reading: CorpusReading) -> Corpus:
    def read() -> Corpus:
        with memory.room_to_read(files):
            return documents.read_corpus(
                files, reading.file, reading.title, reading.text, reading.identifier
            )

    with st.spinner("Reading the documents…"):
        return session.remember("corpus", (files, reading), read)


def check_opens(subject: Subject, file: File) -> None:
    """Raises InputError for a file that is no table at all, such as a PDF."""
    with memory.room_to_read([file]):
        if subject == "purchases":
            outlines(file)
        else:
            documents.outline(file, FileOptions())
