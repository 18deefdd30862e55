"""Downloading the question-answering model in the background, if a source is largely documents."""

from codeloupe.encoders.extractive_qa import EXTRACTIVE_QA
from codeloupe.ingestion.background import BackgroundStep
from codeloupe.reading.filetypes import Category
from codeloupe.settings import Settings
from codeloupe.storage.catalog import SourceRecord
from codeloupe.storage.store import Store

_LEAST_SHARE = 0.1  # a repository with a stray PDF is not worth the download


class ModelDownload(BackgroundStep):
    @staticmethod
    def is_needed(store: Store, record: SourceRecord, settings: Settings) -> bool:
        if not (settings.embeddings and settings.pointer and record.passages):
            return False
        if EXTRACTIVE_QA.is_downloaded:
            return False
        files = store.generation(record).files
        in_documents = sum(f.passages for f in files if f.type.category is Category.DOCUMENT)
        return not record.symbols or in_documents >= _LEAST_SHARE * record.passages

    def _execute(self) -> None:
        self._download(EXTRACTIVE_QA)
