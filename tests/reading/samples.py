"""A small file in each language, with its definitions as `kind qualified first-last`."""

from typing import NamedTuple


class Sample(NamedTuple):
    source: str
    definitions: str
    add_signature: str
    """Every sample defines an `add`, which is documented as "Adds an item."."""


SAMPLES = {
    "cart.py": Sample(
        '''import os
LIMIT: int = 3
low, high = 1, 2
type Items[T] = list[T]
@dataclass
class Cart(Base):
    size = 0
    @traced("é")
    async def add(
        self,  # the cart
        item: str,
    ) -> None:
        """Adds an item."""
        local = 1
        def check(): ...
try:
    fast = True
except ImportError:
    pass
''',
        "constant LIMIT 2-2, variable low 3-3, variable high 3-3, type Items 4-4, class Cart 5-15, "
        "method Cart.add 8-15, function Cart.add.check 15-15, variable fast 17-17",
        "async def add(self, item: str) -> None",
    ),
    "cart.jsx": Sample(
        """const path = require("path");
export const View = () => <p>{path}</p>;
exports.total = function () { const local = 1; };
res.get =
res.header = function () {};
/**
 * Adds an item.
 */

Cart.prototype.add = function (item) {};
const api = { list() {}, "drop": () => 1 };
class Shop { open = () => 1; static *all() {} }
module.exports = function create() {};
export default function () {}
""",
        "function View 2-2, function total 3-3, method res.get 4-5, method res.header 5-5, "
        "method Cart.add 10-10, variable api 11-11, method api.list 11-11, method api.drop 11-11, "
        "class Shop 12-12, method Shop.open 12-12, method Shop.all 12-12, function create 13-13, "
        "function default 14-14",
        "Cart.prototype.add = function (item)",
    ),
    "cart.ts": Sample(
        """export interface Store { save(): void }
type Id = string;
enum State { Open }
@Injectable()
export abstract class Cart {
  /** Adds an item. */
  @Post()
  add(@Body() item: Id): void {}
  abstract total(): number;
}
namespace util { export function same() {} }
""",
        "interface Store 1-1, method Store.save 1-1, type Id 2-2, enum State 3-3, class Cart 4-10, "
        "method Cart.add 7-8, method Cart.total 9-9, function util.same 11-11",
        "add(@Body() item: Id): void",
    ),
    "cart.tsx": Sample(
        """// Adds an item.
export const add = (item: Item) => {
  const onClick = () => save(item);
  return <button onClick={onClick} />;
};
""",
        "function add 2-5, function add.onClick 3-3",
        "export const add = (item: Item) =>",
    ),
    "cart.go": Sample(
        """package cart
const (
\tOpen = iota
\tPaid
)
var _ Store = Cart{}
var low, high int
type Id = string
type Store interface { Save() error }
type Cart[T any] struct{}
// Adds an item.
func (c *Cart[T]) add(item T) error {
\tvar local int
}
func New() {}
""",
        "constant Open 3-3, constant Paid 4-4, variable low 7-7, variable high 7-7, type Id 8-8, "
        "interface Store 9-9, method Store.Save 9-9, struct Cart 10-10, method Cart.add 12-14, "
        "function New 15-15",
        "func (c *Cart[T]) add(item T) error",
    ),
    "cart.rs": Sample(
        """const LIMIT: u8 = 3;
#[derive(Debug)]
pub struct Cart<T>(T);
trait Store { fn save(&self); }
impl<T> Extend for Cart<T> {
    /// Adds an item.
    #[inline]
    pub fn add(&mut self, item: T) {}
}
feature_gate! {
    pub enum State { Open }
}
macro_rules! twice { () => {} }
mod tests { fn works() {} }
""",
        "constant LIMIT 1-1, struct Cart 2-3, trait Store 4-4, method Store.save 4-4, "
        "method Cart.add 7-8, enum State 11-11, macro twice 13-13, function tests.works 14-14",
        "pub fn add(&mut self, item: T)",
    ),
    "Cart.java": Sample(
        """package shop;
public class Cart {
  static final int LIMIT = 3;
  private final int size;
  Cart() {}
  /** Adds an item. */
  @Override
  public void add(Item item) {}
  interface Store { void save(); }
  enum State { OPEN }
  record Item(int id) {}
}
""",
        "class Cart 2-12, constant Cart.LIMIT 3-3, method Cart.Cart 5-5, method Cart.add 7-8, "
        "interface Cart.Store 9-9, method Cart.Store.save 9-9, enum Cart.State 10-10, "
        "class Cart.Item 11-11",
        "public void add(Item item)",
    ),
    "Cart.kt": Sample(
        """typealias Id = String
interface Store
enum class State { OPEN }
class Cart(val id: Id) {
    companion object {
        const val LIMIT = 3
    }
    /** Adds an item. */
    @Synchronized
    fun add(item: Id): Int = 1
}
object Shop
fun Id.short() {}
""",
        "type Id 1-1, interface Store 2-2, enum State 3-3, class Cart 4-11, "
        "constant Cart.LIMIT 6-6, method Cart.add 9-10, object Shop 12-12, function short 13-13",
        "fun add(item: Id): Int",
    ),
    "Cart.scala": Sample(
        """trait Store { def save(): Unit }
case class Cart(id: Int) {
  /** Adds an item. */
  def add(item: Int): Cart = {
    val local = 1
  }
}
object Shop { val Limit = 3 }
""",
        "trait Store 1-1, method Store.save 1-1, class Cart 2-7, method Cart.add 4-6, "
        "object Shop 8-8, constant Shop.Limit 8-8",
        "def add(item: Int): Cart",
    ),
    "cart_in_c.h": Sample(
        """#ifndef CART_H
#define CART_H
#define LIMIT 3
#define TWICE(x) \\
    ((x) * 2)
typedef struct cart { int class; } cart;
typedef enum { OPEN } state;
typedef int (*visitor)(cart *);
int declared_only(void);
static int count = 0;
/* Adds an item. */
static cart **add(cart *new, int item) {
    int local = 1;
}
#endif
""",
        "macro LIMIT 3-3, macro TWICE 4-5, struct cart 6-6, enum state 7-7, type visitor 8-8, "
        "variable count 10-10, function add 12-14",
        "static cart **add(cart *new, int item)",
    ),
    "cart_in_cpp.h": Sample(
        """SHOP_NAMESPACE_BEGIN
namespace shop {
template <class T>
class SHOP_API Cart : public Base {
 public:
  ~Cart() {}
  virtual void save() = 0;
  bool operator<(const Cart& other) const SHOP_NO_THROW {
#if defined(FAST)
    if (quick(other)) {
#else
    if (slow(other)) {
#endif
      SHOP_TRY { run(); }
      SHOP_CATCH(...) {}
    }
  }
  using Id = int;
};
/// Adds an item.
SHOP_NO_DISCARD
template <class T>
T& Cart<T>::add(T item) {}
}
#if 0
void dead() {}
#else
void alive() {}
#endif
""",
        "class Cart 3-19, method Cart.~Cart 6-6, method Cart.save 7-7, method Cart.operator< 8-17, "
        "type Cart.Id 18-18, method Cart.add 22-23, function alive 28-28",
        "template <class T> T& Cart<T>::add(T item)",
    ),
    "Cart.cs": Sample(
        """namespace Shop;
interface IStore { void Save(); }
public class Cart {
    const int Limit = 3;
    public int Size { get; set; }
    /// <summary>
    /// Adds an item.
    /// </summary>
    [HttpPost]
    public void add(int item) { void Check() {} }
}
struct Point {}
""",
        "interface IStore 2-2, method IStore.Save 2-2, class Cart 3-11, constant Cart.Limit 4-4, "
        "property Cart.Size 5-5, method Cart.add 9-10, function Cart.add.Check 10-10, "
        "struct Point 12-12",
        "public void add(int item)",
    ),
    "cart.rb": Sample(
        """module Shop
  LIMIT = 3
  class Cart < Base
    # Adds an item.
    def add(item)
    end
    def self.empty?
      true
    end
  end
end
def main = 1
""",
        "constant Shop.LIMIT 2-2, class Shop.Cart 3-10, method Shop.Cart.add 5-6, "
        "method Shop.Cart.empty? 7-9, function main 12-12",
        "def add(item)",
    ),
    "cart.php": Sample(
        """<?php
namespace Shop;
define('DEBUG', true);
trait Counts {}
final class Cart {
    const LIMIT = 3;
    /** Adds an item. */
    #[Route('/add')]
    public function add(Item $item): void {}
}
function main() {}
""",
        "constant DEBUG 3-3, trait Counts 4-4, class Cart 5-10, constant Cart.LIMIT 6-6, "
        "method Cart.add 8-9, function main 11-11",
        "public function add(Item $item): void",
    ),
    "Cart.swift": Sample(
        """let limit = 3
protocol Store { func save() }
struct Cart {
    init() {}
    var total: Int { 1 }
}
extension Cart {
    /// Adds an item.
    @discardableResult
    mutating func add(_ item: Item) -> Int { 1 }
}
enum State { case open }
""",
        "variable limit 1-1, interface Store 2-2, method Store.save 2-2, struct Cart 3-6, "
        "method Cart.init 4-4, property Cart.total 5-5, method Cart.add 9-10, enum State 12-12",
        "mutating func add(_ item: Item) -> Int",
    ),
    "Cart.vue": Sample(
        """<template>
  <p @click="add(1)">é {{ count < 2 }}</p>
</template>
<script setup lang="ts">
const count = ref(0)
// Adds an item.
function add(item: Item) {}
</script>
""",
        "variable count 5-5, function add 7-7",
        "function add(item: Item)",
    ),
    "Cart.svelte": Sample(
        """<script>
  // Adds an item.
  function add(item) {}
</script>
{#each items as item}<p on:click={() => add(item)}>é</p>{/each}
""",
        "function add 3-3",
        "function add(item)",
    ),
    "cart.html": Sample(
        """{% if count < 2 %}<p>é</p>{% endif %}
<script>
  const limit = {{ limit }}
  // Adds an item.
  function add(item) {}
</script>
""",
        "variable limit 3-3, function add 5-5",
        "function add(item)",
    ),
    "cart.sh": Sample(
        """#!/bin/sh
# Adds an item.
add() {
  local item=$1
}
export LIMIT=3
""",
        "function add 3-5, constant LIMIT 6-6",
        "add()",
    ),
}
