from codeloupe.inventory.model import Command, Request, Setting, Table
from tests.inventory.support import guards, handlers, inventory_of, users_of


def test_resources_expand_under_namespaces_scopes_and_concerns() -> None:
    inventory = inventory_of("""
=== config/routes.rb
Rails.application.routes.draw do
  root "pages#home"
  concern(:taggable) { resources :tags, only: :index }
  resources :shops, only: %i[show update], param: :slug, concerns: :taggable do
    resources :items, only: [:create, :destroy], shallow: true
    member { post :close }
    get :search, on: :collection
  end
  scope "(:locale)" do
    resource :cart, except: [:new, :edit, :update, :create]
  end
  match "/hook" => "pages#hook", via: :all
  namespace(:admin, path: "staff") { draw :admin }
  PAGES.each { |page| get page }
end
=== config/routes/admin.rb
get "reports/:year", to: "reports#show"
""")
    assert set(guards(inventory)) == {
        *("GET /", "ANY /hook", "GET /cart", "DELETE /cart", "GET /staff/reports/{year}"),
        *("GET /shops/{slug}", "PUT /shops/{slug}", "PATCH /shops/{slug}", "GET /shops/search"),
        *("POST /shops/{slug}/close", "GET /shops/{shop_slug}/tags"),
        *("POST /shops/{shop_slug}/items", "DELETE /items/{id}"),
    }
    assert [gap.line for gap in inventory.gaps] == [14]


def test_filters_are_inherited_limited_and_skipped() -> None:
    inventory = inventory_of("""
=== config/routes.rb
Rails.application.routes.draw do
  namespace(:admin) { resources :shops, only: [:index, :destroy] }
end
=== app/controllers/concerns/signing_in.rb
module SigningIn
  included { before_action :sign_in }
  def sign_in; end
end
=== app/controllers/application_controller.rb
class ApplicationController < ActionController::Base
  include SigningIn
end
=== app/controllers/admin/shops_controller.rb
module Admin
  class ShopsController < ApplicationController
    skip_before_action :sign_in, only: :index
    before_action :load_shop, except: [:index]
    def index; end
    def destroy; end
  end
end
""")
    assert guards(inventory) == {
        "GET /admin/shops": [],
        "DELETE /admin/shops/{id}": ["sign_in", "load_shop"],
    }
    assert handlers(inventory)["GET /admin/shops"].endswith("ShopsController.index")


def test_migrations_models_and_their_uses() -> None:
    inventory = inventory_of("""
=== db/migrate/1_start.rb
class Start < ActiveRecord::Migration[7.1]
  def change
    create_table(:people) { |t| t.string :name, :nick }
    create_table :carts do |t|
      t.references :person, foreign_key: true
      t.timestamps
    end
    create_table :old
  end
end
=== db/migrate/2_tidy.rb
class Tidy < ActiveRecord::Migration[7.1]
  def up
    drop_table :old
    remove_column :people, :nick, :string
  end
  def down
    drop_table :people
  end
end
=== app/models/application_record.rb
class ApplicationRecord < ActiveRecord::Base
  primary_abstract_class
end
=== app/models/person.rb
class Person < ApplicationRecord
  has_many :carts
  def rename(name)
    update!(name: name)
  end
end
=== app/models/admin.rb
class Admin < Person
end
=== app/models/cart.rb
class Cart < ApplicationRecord
  belongs_to :person
end
=== app/jobs/refill_job.rb
class RefillJob < ApplicationJob
  def load
    @person = Admin.where(name: ENV.fetch("OWNER") { "root" }).first
  end
  def perform
    @person.carts.create!
  end
end
""")
    people, carts = sorted(inventory.of_type(Table), key=lambda each: each.name, reverse=True)
    assert [column.name for column in people.columns] == ["id", "name"]
    assert [column.name for column in carts.columns][1:3] == ["person_id", "created_at"]
    assert [(each.table, each.column) for each in carts.relations] == [("people", "person_id")]
    assert people.model == "app/models/person.rb::Person"
    assert (users_of(people), users_of(carts)) == (({"load"}, {"rename"}), (set(), {"perform"}))
    assert [(s.name, s.default) for s in inventory.of_type(Setting)] == [("OWNER", "root")]
    assert [each.name for each in inventory.of_type(Command)] == ["RefillJob"]


def test_requests_by_route_helpers_sql_in_heredocs_and_variables_that_are_only_set() -> None:
    inventory = inventory_of("""
=== config/routes.rb
Rails.application.routes.draw do
  post "/login", to: "sessions#create"
  get "/@:name", to: "people#show", as: :profile
  namespace(:admin) { resources(:shops) { post :close, on: :member } }
end
=== config/boot.rb
ENV["GEMFILE"] ||= "Gemfile"
def purge
  execute(<<~SQL)
    DELETE FROM visits WHERE age > #{limit}
  SQL
end
=== test/shops_test.rb
post login_path
get profile_url(:ada)
get edit_admin_shop_path(shop)
post close_admin_shop_path(shop)
get "/admin/shops"
""")
    assert [each.endpoint for each in inventory.of_type(Request)] == [
        *("POST /login", "GET /@{name}", "GET /admin/shops/{id}/edit"),
        *("POST /admin/shops/{id}/close", "GET /admin/shops"),
    ]
    assert [(t.name, users_of(t)) for t in inventory.of_type(Table)] == [
        ("visits", (set(), {"purge"}))
    ]
    assert [each.context for each in inventory.of_type(Setting)] == ["deployment"]
