"""Tables of JPA, Spring Data and MyBatis."""

import pytest

from codeloupe.inventory.model import Table
from tests.inventory.support import inventory_of, users_of

ENTITIES = """
=== Model.java
import jakarta.persistence.*;
@MappedSuperclass class Base { @Id Long id; static int COUNT; @Transient String label; }
@Embeddable class Address { String zipCode; }
@Entity class PurchaseOrder extends Base {
    @ManyToOne(fetch = FetchType.LAZY) Buyer buyer;
    @OneToMany(cascade = CascadeType.ALL) @JoinColumn(name = "order_id") List<Line> lines;
    @ManyToMany Set<Buyer> watchers;
}
@Entity class RushOrder extends PurchaseOrder { int extraFee; }
@Entity @Table(name = "lines") class Line extends Base { @Column(name = "qty") int amount; }
@Entity class Buyer extends Base { @Embedded Address address; }
"""
BOOT = "=== App.java\nimport org.springframework.boot.SpringApplication;\nclass App {}\n"


def tables_of(text: str) -> dict[str, Table]:
    return {table.name: table for table in inventory_of(text).of_type(Table)}


def test_entities_have_the_columns_of_their_ancestors_parts_and_relations() -> None:
    tables = tables_of(ENTITIES + BOOT)
    assert {name: {c.name for c in table.columns} for name, table in tables.items()} == {
        "purchase_order": {"id", "buyer_id", "extra_fee"},
        "lines": {"id", "qty", "order_id"},
        "buyer": {"id", "zip_code"},
        "purchase_order_watchers": {"purchase_order_id", "watchers_id"},
    }
    assert tables["purchase_order_watchers"].context == "implicit"
    assert [(r.table, r.column) for r in tables["lines"].relations] == [
        ("purchase_order", "order_id")
    ]


@pytest.mark.parametrize(
    "rest",
    [
        "",
        BOOT + "=== application.properties\n"
        "spring.jpa.hibernate.naming.physical-strategy=a.PhysicalNamingStrategyStandardImpl",
    ],
)
def test_only_spring_boots_default_strategy_respells_names(rest: str) -> None:
    assert "PurchaseOrder" in tables_of(ENTITIES + rest)


def test_repositories_queries_and_cascades_read_and_write() -> None:
    tables = tables_of(f"""{ENTITIES}{BOOT}
=== Orders.java
interface Store<T> extends JpaRepository<T, Long> {{}}
interface Orders extends Store<PurchaseOrder> {{
    @Query("select o from PurchaseOrder o join fetch o.lines l") List<PurchaseOrder> full();
}}
=== Shop.java
import jakarta.persistence.EntityManager;
class Shop {{
    Orders orders;
    EntityManager manager;
    void place(List<PurchaseOrder> all) {{ all.forEach(orders::save); }}
    void show() {{ orders.findById(1L); }}
    void export() {{ orders.full(); }}
    void join(Buyer buyer) {{ manager.persist(buyer); }}
    void clear() {{ manager.createQuery("delete from Buyer b").executeUpdate(); }}
}}
""")
    assert users_of(tables["purchase_order"]) == ({"full", "show", "export"}, {"place"})
    assert users_of(tables["lines"]) == ({"full", "export"}, {"place"})
    assert users_of(tables["buyer"]) == (set(), {"join", "clear"})


def test_mybatis_statements_belong_to_their_mapper_methods() -> None:
    tables = tables_of("""
=== java/a/Users.java
package a;
import org.apache.ibatis.annotations.*;
interface Users {
    User find(String name);
    void rename(User user);
    @Delete({"delete from", "teams where id = #{id}"}) void dissolve(int id);
}
=== resources/Users.xml
<mapper namespace="a.Users">
  <sql id="source">from users u join teams t on t.id = u.team_id</sql>
  <select id="find">select u.name <include refid="source"/>
    <where><if test="name != null">and u.name = #{name}</if></where></select>
  <update id="rename">update users <set><if test="a">name = #{name},</if></set></update>
</mapper>
""")
    assert users_of(tables["users"]) == ({"find"}, {"rename"})
    assert users_of(tables["teams"]) == ({"find"}, {"dissolve"})


def test_mybatis_plus_documents_and_jdbc_strings() -> None:
    tables = tables_of("""
=== Plus.java
import com.baomidou.mybatisplus.annotation.*;
class AuditLog { @TableId Long id; @TableField(exist = false) String shown; }
interface Logs extends BaseMapper<AuditLog> {}
=== Mongo.java
import org.springframework.data.mongodb.core.mapping.Document;
@Document(collection = "events") class Event { @Id String id; }
interface Events extends MongoRepository<Event, String> {}
=== Work.java
class Work {
    Logs logs;
    Events events;
    void run() { logs.insert(null); events.findAll(); }
    void total() { jdbc.query("SELECT sum(x) " + "FROM sales WHERE day = ?"); }
}
""")
    assert [column.name for column in tables["audit_log"].columns] == ["id"]
    assert {name: users_of(table) for name, table in tables.items()} == {
        "audit_log": (set(), {"run"}),
        "events": ({"run"}, set()),
        "sales": ({"total"}, set()),
    }


def test_a_generic_service_stores_the_entity_that_its_subclass_names() -> None:
    tables = tables_of(f"""{ENTITIES}{BOOT}
=== Service.java
class Service<K, E> {{ JpaRepository<E, K> store; void save(E row) {{ store.save(row); }} }}
class Buyers extends Service<Long, Buyer> {{ String getTitle() {{ return ""; }} }}
class Shop {{
    Buyers buyers;
    void join() {{ this.buyers.save(null); }}
    void show() {{ buyers.getTitle(); }}
}}
""")
    assert users_of(tables["buyer"]) == (set(), {"join"})
