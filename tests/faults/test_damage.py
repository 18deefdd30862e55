import random
import shutil

import pytest

from codeloupe import CodeloupeError, Workbench
from tests.faults.support import assert_recovers, served_version
from tests.support.files import pdf, write


def flip_a_bit(file, rng):
    data = bytearray(file.read_bytes())
    data[rng.randrange(len(data))] ^= 1 << rng.randrange(8)
    file.write_bytes(data)


def cut_short(file, rng):
    file.write_bytes(file.read_bytes()[: rng.randrange(file.stat().st_size)])


def delete(file, rng):
    file.unlink()


def damaged_homes(first_version, tmp_path, part, harms, count):
    rng = random.Random(0)
    for case in range(count):
        home = shutil.copytree(first_version / "home", tmp_path / str(case))
        files = [f for f in home.glob(f"sources/*/{part}/**/*") if f.is_file() and f.stat().st_size]
        harms[case % len(harms)](rng.choice(sorted(files)), rng)
        yield home


def test_any_damage_to_a_generation_is_named_and_the_next_ingest_rebuilds_it(
    first_version, project, tmp_path, rounds
):
    harms = (flip_a_bit, cut_short, delete)
    for home in damaged_homes(first_version, tmp_path, "generations", harms, rounds(3, 50)):
        with Workbench(home) as bench:
            with pytest.raises(CodeloupeError, match=r"project is damaged .* Update it"):
                bench.search("marker")
            assert_recovers(bench, project, home, 0)


@pytest.mark.parametrize("part", ["graphs", "vectors"])
def test_damaged_calls_or_vectors_leave_search_working(
    first_version, project, tmp_path, rounds, part
):
    for home in damaged_homes(first_version, tmp_path, part, (cut_short, delete), rounds(2, 30)):
        with Workbench(home) as bench:
            assert served_version(bench) == 0
            assert_recovers(bench, project, home, 0)


def test_damage_under_an_open_index_is_not_carried_into_the_next(bench, home, tmp_path):
    folder = write(tmp_path / "papers", {"a.txt": "needle", "b.pdf": pdf("A page")})
    bench.ingest(folder)
    kept = next(home.glob("sources/*/generations/*/*.pdf"))
    whole = kept.read_bytes()
    kept.write_bytes(b"damaged")

    bench.ingest(folder)
    assert [file.read_bytes() for file in home.glob("sources/*/generations/*/*.pdf")] == [whole]


def test_the_other_sources_are_still_searched(indexed, open_bench, home, tmp_path):
    next(home.glob("sources/*/generations/*/text.sqlite")).write_bytes(b"damaged")
    bench = open_bench(embeddings=False)
    bench.ingest(write(tmp_path / "other", {"a.py": 'def bake():\n    """Bake the bread."""'}))

    assert [hit.source for hit in bench.search("bread")] == ["other"]
    answer = bench.ask("What bakes the bread?")
    assert answer.citations[0].source == "other"
    assert "project is damaged" in " ".join(answer.notices)
