"""What a framework injects is a dependency, though nothing calls it."""

from codeloupe.graph.model import qualified_name
from tests.graph.support import link, sure


def uses(text: str) -> set[str]:
    arrows = link(text).uses
    return {f"{qualified_name(u.caller)} -> {qualified_name(u.callee)} ({u.how})" for u in arrows}


def test_fastapi_dependencies_are_followed_through_aliases() -> None:
    source = """
        === deps.py
        from typing import Annotated
        from fastapi import Depends
        class User:
            def greet(self): ...
        class Paging: ...
        def session(): ...
        Session = Annotated[int, Depends(session)]
        def user(db: Session): ...
        type Me = Annotated[User, Depends(user)]
        === routes.py
        from typing import Annotated
        import fastapi
        import deps
        def by_alias(me: deps.Me): me.greet()
        def inline(me: Annotated[deps.User, fastapi.Security(deps.user)]): ...
        def by_default(db=fastapi.Depends(deps.session), p: deps.Paging = fastapi.Depends()): ...
        def plain(me: deps.User): ...
    """
    assert uses(source) == {
        "user -> session (injected)",
        "by_alias -> user (injected)",
        "inline -> user (injected)",
        "by_default -> session (injected)",
        "by_default -> Paging (injected)",
    }
    assert "by_alias -> User.greet" in sure(link(source))


SPRING = """
    === Shop.java
    interface Mail { void post(); }
    @Service class Smtp implements Mail { public void post() {} }
    class Fake implements Mail { public void post() {} }
    class Plain { Plain(Mail mail) {} }
    @RestController class Orders {
        private final Mail mail;
        Orders(Mail mail) { this.mail = mail; }
        void add() { mail.post(); }
    }
"""


def test_spring_gives_the_only_component_of_an_interface() -> None:
    assert uses(SPRING) == {
        "Orders.Orders -> Smtp (injected)",
        "Orders.add -> Smtp.post (injected)",
    }


def test_of_several_components_none_is_sure() -> None:
    assert uses(SPRING.replace("class Fake", "@Component class Fake")) == {
        "Orders.Orders -> Smtp (may be injected)",
        "Orders.Orders -> Fake (may be injected)",
    }


def test_a_field_may_be_injected_with_what_the_framework_implements() -> None:
    assert uses("""
        === Shop.java
        interface Pets extends JpaRepository<Pet, Long> {}
        class Cache {}
        @Service class Vet { @Autowired Pets pets; Cache cache; }
    """) == {"Vet -> Pets (injected)"}


def test_asp_net_gives_the_registered_class() -> None:
    assert uses("""
        === Program.cs
        builder.Services.AddScoped<IMail, Smtp>();
        interface IMail { void Post(); }
        class Smtp : IMail { public void Post() {} }
        class Fake : IMail { public void Post() {} }
        class Orders(IMail mail) { void Add() { mail.Post(); } }
    """) == {"Orders -> Smtp (injected)", "Orders.Add -> Smtp.Post (injected)"}


def test_nest_gives_the_class_that_a_module_provides() -> None:
    assert uses("""
        === shop.ts
        interface Mail { post(): void }
        class Smtp implements Mail { post() {} }
        @Controller() export class Orders {
          constructor(@Inject('MAIL') private mail: Mail) {}
          add() { this.mail.post() }
        }
        @Module({ providers: [{ provide: 'MAIL', useClass: Smtp }] }) class Shop {}
    """) == {"Orders.constructor -> Smtp (injected)", "Orders.add -> Smtp.post (injected)"}
