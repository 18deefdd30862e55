"""Reading Java, Kotlin and C#."""

from codeloupe.inventory.code.types import has_modifier, properties, supertypes, type_of
from tests.inventory.support import project_of


def test_kotlin_annotations_properties_and_strings() -> None:
    file = project_of("""
=== A.kt
package a
const val ROOT = "/api"
@Mapping(value = ["$ROOT/a", "\\${b}"], name = "n")
class A(@field:Id val id: Long?, size: Int = 1) : Base(), Store<B, Int> {
    @Column
    var names: List<String> = listOf("x")
}
""").file("A.kt")
    (mapping,) = file.decorators("Mapping")
    owner = mapping.decorated
    assert mapping.argument(0, "value").strings() == ["/api/a", "${b}"]
    assert [base.name for base in owner.bases] == ["Base", "Store"]
    assert [
        (each.name, each.declared_type.name, [d.name for d in each.decorators])
        for each in properties(owner)
    ] == [("id", "Long", ["Id"]), ("size", "Int", []), ("names", "List", ["Column"])]
    assert owner.fields[0].value.strings() == ["x"]


def test_type_arguments_pass_through_a_generic_base() -> None:
    file = project_of("""
=== A.java
interface Base<T> extends Store<T, Long> {}
interface Pets extends Base<Pet> {}
class A {
    private static Pets pets;
    Pets pets() { return pets; }
    void run() { var same = this.pets; same.save(); }
}
""").file("A.java")
    (call,) = file.calls("save")
    found = {name: [a.name for a in given] for name, given in supertypes(type_of(call.receiver))}
    assert found["Store"] == ["Pet", "Long"]
    assert has_modifier(call.enclosing_class.fields[0], "static")


def test_a_csharp_member_has_its_declared_type() -> None:
    file = project_of("""
=== A.cs
class Shop { public DbSet<Order>? Orders { get; set; } = null!; }
class A(Shop db) { void Run() { db.Orders.Add(new[] { nameof(A), "b" }); } }
""").file("A.cs")
    (call,) = file.calls("Add")
    assert type_of(call.receiver).text == "DbSet<Order>"
    assert call.argument(0).strings() == ["A", "b"]


def test_a_kotlin_class_without_a_constructor_keeps_its_annotations() -> None:
    file = project_of("""
=== A.kt
package a

@Controller
@Mapping("/a")
@Tag(name = B.NAME)
class A {
    private val size = 1

    @Get
    fun run() = size
}

data class B(val name: String)
""").file("A.kt")
    assert [each.decorated.name for each in file.decorators("Mapping", "Get")] == ["A", "run"]
    assert [each.name for each in file.classes] == ["A", "B"]
