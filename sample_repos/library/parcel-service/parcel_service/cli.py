"""The operator's command line."""

import argparse
import os
import sys
from contextlib import closing
from datetime import UTC, datetime
from wsgiref.simple_server import make_server

from parcel_service.api.application import Application
from parcel_service.domain.errors import ParcelServiceError
from parcel_service.domain.models import Size
from parcel_service.domain.pickup_codes import PickupCodes
from parcel_service.messaging.notifiers import ConsoleNotifier, EmailNotifier, Notifier, SmsNotifier
from parcel_service.messaging.transport import post_json
from parcel_service.messaging.webhooks import WebhookPublisher
from parcel_service.services.network import LockerNetwork
from parcel_service.storage.database import connect
from parcel_service.storage.repositories import Store

DEFAULT_DATABASE = "parcels.db"
DEFAULT_PORT = 8080


def configured_notifiers() -> list[Notifier]:
    """Use the channels that the environment names, or else the console."""
    notifiers: list[Notifier] = []
    if smtp_host := os.environ.get("PARCEL_SMTP_HOST"):
        notifiers.append(EmailNotifier(smtp_host))
    if gateway_url := os.environ.get("PARCEL_SMS_GATEWAY_URL"):
        notifiers.append(SmsNotifier(gateway_url, post_json))
    return notifiers or [ConsoleNotifier()]


def serve(network: LockerNetwork, options: argparse.Namespace) -> None:
    with make_server("127.0.0.1", options.port, Application(network)) as server:
        print(f"Listening on http://127.0.0.1:{server.server_port}", flush=True)
        server.serve_forever()


def add_locker(network: LockerNetwork, options: argparse.Namespace) -> None:
    sizes = [Size[name.upper()] for name in options.sizes]
    with network.store.transaction():
        network.store.compartments.add_locker(options.locker_id, sizes)


def add_courier(network: LockerNetwork, options: argparse.Namespace) -> None:
    courier, api_key = network.couriers.register(options.name, options.webhook_url)
    print(f"Courier: {courier.id}\nAPI key: {api_key}\nWebhook secret: {courier.webhook_secret}")


def revoke_key(network: LockerNetwork, options: argparse.Namespace) -> None:
    network.couriers.revoke_key(options.courier_id)


def sweep(network: LockerNetwork, options: argparse.Namespace) -> None:
    print(f"Overdue parcels handled: {network.expiry.sweep()}")


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="parcel-service", description=__doc__)
    commands = parser.add_subparsers(required=True)

    command = commands.add_parser("serve", help="run the API")
    command.add_argument("--port", type=int, default=DEFAULT_PORT)
    command.set_defaults(run=serve)

    command = commands.add_parser("add-locker", help="register a locker and its compartments")
    command.add_argument("locker_id")
    command.add_argument("sizes", nargs="+", choices=[size.name.lower() for size in Size])
    command.set_defaults(run=add_locker)

    command = commands.add_parser("add-courier", help="register a courier and print its API key")
    command.add_argument("name")
    command.add_argument("--webhook-url")
    command.set_defaults(run=add_courier)

    command = commands.add_parser("revoke-key", help="revoke a courier's API key")
    command.add_argument("courier_id", type=int)
    command.set_defaults(run=revoke_key)

    commands.add_parser("sweep", help="act on missed deadlines").set_defaults(run=sweep)
    return parser


def main(arguments: list[str] | None = None) -> int:
    """Run one command against the database that the environment names."""
    options = build_parser().parse_args(arguments)
    secret = os.environ.get("PARCEL_CODE_SECRET")
    if not secret:
        print("Set PARCEL_CODE_SECRET to a long random value.", file=sys.stderr)
        return 1
    with closing(Store(connect(os.environ.get("PARCEL_DATABASE", DEFAULT_DATABASE)))) as store:
        network = LockerNetwork(
            store,
            PickupCodes(secret),
            configured_notifiers(),
            WebhookPublisher(post_json),
            clock=lambda: datetime.now(UTC),
        )
        try:
            options.run(network, options)
        except ParcelServiceError as error:
            print(error, file=sys.stderr)
            return 1
    return 0
