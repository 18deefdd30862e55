from codeloupe.inventory.model import Command, Kind, Setting
from tests.inventory.support import inventory_of


def test_variables_with_their_defaults() -> None:
    inventory = inventory_of("""
=== settings.ts
import { ConfigService } from "@nestjs/config";
const port = parseInt(process.env.PORT, 10) || 3000;
const { HOST = "localhost", REGION } = process.env;
const env = process.env;
const level = env["LEVEL"] ?? "info";
const secret = process.env.JWT_SECRET || "change me";
const title = import.meta.env.VITE_TITLE;
function read(name, fallback) { return process.env[name] || fallback; }
read("WORKERS", 4);
this.configService.get("RETRIES", 3);
class Api {
  get port() { return this.number("DB_PORT"); }
  number(key) { return Number(this.text(key)); }
  text(key) { return this.configService.get(key); }
}
=== schema.js
Joi.object({ TIMEOUT: Joi.number().default(30) }).validate(process.env);
""").of_kind(Kind.VARIABLE)
    assert not inventory.gaps
    assert {each.name: each.default for each in inventory.of_type(Setting)} == {
        "PORT": "3000",
        "HOST": "localhost",
        "REGION": None,
        "LEVEL": "info",
        "JWT_SECRET": None,
        "VITE_TITLE": None,
        "WORKERS": "4",
        "RETRIES": "3",
        "DB_PORT": None,
        "TIMEOUT": "30",
    }


def test_a_computed_name_leaves_a_gap() -> None:
    inventory = inventory_of("=== a.js\nprocess.env[`${tenant}_URL`]")
    assert [gap.kind for gap in inventory.gaps] == [Kind.VARIABLE]


def test_jobs() -> None:
    jobs = inventory_of("""
=== tasks.ts
import { Cron } from "@nestjs/schedule";
import { Processor } from "@nestjs/bull";
class Tasks { @Cron(CronExpression.EVERY_HOUR) sweep() {} }
@Processor("mail")
class Mail { @Process("welcome") greet() {} }
=== workers.js
const cron = require("node-cron");
const { Worker } = require("bullmq");
function backUp() {}
function resize() {}
cron.schedule("0 3 * * *", backUp);
new Worker("images", resize);
""").of_type(Command)
    assert {(job.name, job.schedule, job.handler) for job in jobs} == {
        ("sweep", "EVERY_HOUR", "tasks.ts::Tasks.sweep"),
        ("mail: welcome", "", "tasks.ts::Mail.greet"),
        ("backUp", "0 3 * * *", "workers.js::backUp"),
        ("images", "", "workers.js::resize"),
    }
