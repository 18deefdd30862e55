"""OpenTelemetry spans for the steps of one answer. They hold no question and no source text."""

import functools
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from urllib.parse import urlsplit

from opentelemetry import trace

from codeloupe.answering.model import Answer
from codeloupe.storage.loopback import is_loopback


class Spans:
    """Steps run on whichever thread asks for the next event, so their parent is passed by hand."""

    def __init__(self, endpoint: str) -> None:
        self._tracer = _exporting_tracer(endpoint) if endpoint else trace.NoOpTracer()
        self._whole: trace.Span = trace.INVALID_SPAN

    @contextmanager
    def answering(self) -> Iterator[None]:
        self._whole = self._tracer.start_span("ask")
        try:
            yield
        finally:
            self._whole.end()

    def step(self, name: str) -> AbstractContextManager[object]:
        parent = trace.set_span_in_context(self._whole)
        return self._tracer.start_as_current_span(
            name, parent, record_exception=False, set_status_on_exception=False
        )

    def describe(self, answer: Answer) -> None:
        self._whole.set_attributes(
            {
                "codeloupe.intent": answer.intent.value,
                "codeloupe.status": answer.status.value,
                "codeloupe.confidence": answer.confidence,
                "codeloupe.sentences_removed": len(answer.removed),
                "gen_ai.request.model": answer.model,
                "gen_ai.usage.input_tokens": answer.usage.input_tokens,
                "gen_ai.usage.output_tokens": answer.usage.output_tokens,
            }
        )


@functools.cache
def _exporting_tracer(endpoint: str) -> trace.Tracer:
    """The provider is our own, not the global one, so no library's spans go with ours."""
    import requests
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    address = f"{endpoint.rstrip('/').removesuffix('/v1/traces')}/v1/traces"
    session = None
    if is_loopback(urlsplit(address).hostname):
        session = requests.Session()
        session.trust_env = False  # so that no proxy is used
    provider = TracerProvider(resource=Resource({"service.name": "codeloupe"}))
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(address, session=session)))
    return provider.get_tracer("codeloupe")
