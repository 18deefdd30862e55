"""Flows, from a button or an endpoint to tables and outside calls."""

import pytest

from codeloupe import CodeloupeError, Workbench
from tests.graph.support import files_in
from tests.support.files import write

SOURCES = {
    "shop": """
        === api.py
        import logging, os, bcrypt, requests
        from fastapi import Depends, FastAPI
        from sqlmodel import Field, Session, SQLModel, select
        from tasks import welcome
        app = FastAPI()
        log = logging.getLogger()

        class User(SQLModel, table=True):
            id: int = Field(primary_key=True)

        def signed_in(db: Session):
            query = select(User)
            return db.exec(query).one()

        def cleaned(name):
            return os.path.basename(name.strip())

        def stored(db: Session, name):
            db.add(User(name=name))

        @app.post("/users", dependencies=[Depends(signed_in)])
        def join(name: str, db: Session):
            log.info("joining")
            stored(db, cleaned(name))
            cleaned(name)
            welcome.delay(name)
            return {"hash": bcrypt.hashpw(name, name).decode()}

        def relay(address):
            requests.get(address)
        === tasks.py
        import requests
        from celery import shared_task

        @shared_task
        def welcome(name):
            requests.post("https://mail.example.com/send")
        === signals.py
        from django.db import models
        from django.db.models.signals import post_save
        from django.dispatch import Signal, receiver
        paid = Signal()

        class Bill(models.Model):
            total = models.IntegerField()

        @receiver(post_save, sender=Bill)
        def file_it(sender): ...

        def settle():
            Bill.objects.create(total=1)
            paid.send(None)
        === accounts.js
        const app = require("express")()
        const schema = new (require("mongoose").Schema)({})
        schema.methods.isPasswordMatch = function () {}
        const enter = wrap(async (req) => { req.user.isPasswordMatch() })
        function start() {
          prepare()
          app.use((req, res, next) => { stamp(); next() })
          app.post("/enter", enter)
        }
        function prepare() {}
        function stamp() {}
        === notices.py
        import smtplib

        def by_mail(text):
            smtplib.SMTP("relay").send_message(text)

        class Notices:
            def __init__(self, send):
                self._send = send

            def publish(self):
                self._send("hello")

        notices = Notices(by_mail)
        === deep.py
    """
    + "".join(f"    def level{n}(): level{n + 1}()\n    " for n in range(20)),
    "front": """
        === Join.jsx
        import { useMutation } from "@tanstack/react-query";

        export function Join() {
          const joining = useMutation({
            mutationFn: () => fetch("/users", { method: "POST" }),
          });
          const submit = () => joining.mutate();
          return (
            <form onSubmit={submit} onReset={() => console.log("reset")}>
              <button type="submit">Join; "now"</button>
            </form>
          );
        }
    """,
    "servers": """
        === server.js
        const express = require("express");
        const jwt = require("jsonwebtoken");
        const app = express();
        function allowed(req, res, next) { jwt.verify(req.token); next(); }
        function first() {}
        function second() {}
        app.get("/a;b#<c>", allowed, (req, res) => { first().then(() => second()); });
        app.get("/other", (req, res) => res.json(second()));
        === urls.py
        from django.urls import path
        from django.views import View

        def listed(): ...
        class NoteForm:
            def clean(self): ...
        def saved(): ...

        class Notes(View):
            def get(self, request):
                listed()

            def post(self, request):
                form = NoteForm(request.POST)
                form.is_valid()
                saved()

        urlpatterns = [path("notes/", Notes.as_view())]
        === jobs.rs
        fn load() {}
        fn store() {}
        fn nightly() -> u8 { load(); if true { store(); } 1 }
        === Orders.cs
        using MediatR;
        class Place {
            public record Command() : IRequest;
            public class Handler : IRequestHandler<Command> { public void Handle(Command c) {} }
        }
        class Orders(IMediator mediator) {
            object Place(Place.Command c) { return new Reply { Sent = mediator.Send(c) }; }
            void Lose(object command) { mediator.Send(command); }
        }
        === Pets.java
        import org.springframework.web.bind.annotation.*;
        import org.springframework.stereotype.Service;

        interface Keeper { void keep(); }

        @Service
        class Kennel implements Keeper { public void keep() {} }

        @RestController
        class Pets {
            private final Keeper keeper;
            private String name;
            Pets(Keeper keeper) { this.keeper = keeper; }
            String getName() { return name; }
            @ModelAttribute
            String owner() { return ""; }
            @PostMapping("/pets")
            String add() { keeper.keep(); return getName(); }
        }
    """,
}


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    folder = tmp_path_factory.mktemp("flows")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CODELOUPE_EMBEDDINGS", "false")
        with Workbench(folder / "home") as bench:
            for name, text in SOURCES.items():
                bench.ingest(write(folder / name, files_in(text)))
            yield bench


def outline(flow):
    return [f"{' ' * s.depth}{s.kind}: {s.call} {s.reaches}".rstrip() for s in flow.steps]


def test_steps_come_once_and_in_order_of_execution(bench):
    flow = bench.flow("POST /users", "shop")
    assert outline(flow) == [
        "guard: signed_in",
        " table read: db.exec user",
        "endpoint: join POST /users",
        " call: cleaned",
        " call: stored",
        "  table write: db.add user",
        " job: welcome.delay welcome",
        "  outside call: requests.post POST mail.example.com/send",
        " outside call: bcrypt.hashpw bcrypt",
    ]
    assert (flow.steps[1].label, flow.is_whole) == ("api.py:12-13", True)
    assert bench.flow("join", "shop").steps == flow.steps


def test_a_button_reaches_the_endpoint_of_another_source(bench):
    [start] = bench.inventories.starts("front")
    assert (start.name, start.label) == ('Join: Join; "now" (onSubmit)', "Join.jsx:9")
    steps = bench.flow(start).steps
    assert [(s.call, s.source, s.possible) for s in steps[:4]] == [
        ("submit", "front", False),
        ("joining.mutate", "front", False),
        ("fetch", "front", True),
        ("signed_in", "shop", False),
    ]


def test_an_anonymous_handler_has_only_its_own_calls_and_a_callback_comes_last(bench):
    assert outline(bench.flow("GET /a;b", "servers"))[:2] == [
        "guard: allowed",
        " outside call: jwt.verify jsonwebtoken",
    ]
    assert [step.call for step in bench.flow("/a;b", "servers").steps[3:]] == ["first", "second"]
    assert outline(bench.flow("/other", "servers")) == ["endpoint: GET /other", " call: second"]


def test_a_class_based_view_runs_the_method_of_the_request(bench):
    assert outline(bench.flow("POST /notes/", "servers"))[-2:] == [
        " call: form.is_valid NoteForm.clean",
        " call: saved",
    ]
    assert "listed" not in str(bench.flow("POST /notes/", "servers"))


def test_every_statement_of_a_block_runs(bench):
    assert outline(bench.flow("nightly")) == ["call: load", "call: store"]


def test_a_message_leads_to_its_handler(bench):
    assert outline(bench.flow("Orders.Place")) == ["call: mediator.Send Place.Handler.Handle"]
    assert "mediator.Send" in bench.flow("Orders.Lose").gaps[0]


def test_an_interface_leads_to_what_is_injected_and_a_getter_is_left_out(bench):
    assert outline(bench.flow("POST /pets")) == [
        "guard: owner Pets.owner",
        "endpoint: Pets.add POST /pets",
        " call: keeper.keep Kennel.keep",
    ]


def test_a_function_in_a_field_is_the_one_that_was_passed(bench):
    given, sent = bench.flow("Notices.publish").steps
    assert (given.callee, given.possible, sent.target) == ("notices.py::by_mail", True, "smtplib")


def test_a_flow_says_why_it_is_not_whole(bench):
    assert "too long to follow further at level15" in bench.flow("level0").gaps[0]
    assert "api.py:30 is computed" in bench.flow("relay").gaps[0]


def test_a_flow_names_the_signals_that_it_does_not_follow(bench):
    announced, written = bench.flow("settle").gaps
    assert ("paid.send" in announced, "bill" in written) == (True, True)


def test_an_inline_guard_runs_alone_and_a_wrapped_handler_has_its_name(bench):
    steps = bench.flow("POST /enter").steps
    assert [s.call for s in steps] == ["anonymous", "stamp", "enter", "req.user.isPasswordMatch"]


def test_no_label_can_end_a_statement_of_the_diagram(bench):
    diagram = bench.inventories.flow_diagram(bench.flow("GET /a;b", "servers"))
    assert diagram.splitlines()[-3].startswith("    p0->>p1: 3. GET /a；b")
    assert "<" not in diagram


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("POST /", "may mean POST /"),
        ("nowhere", "No start or definition"),
        (" ", "Name an endpoint"),
    ],
)
def test_a_name_must_mean_one_start(bench, name, message):
    with pytest.raises(CodeloupeError, match=message):
        bench.flow(name)
