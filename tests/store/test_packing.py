import random

from carryforward.store import packing


def text(chance, most):
    return "".join(chance.choices(["a", "é", "日", "\n"], k=chance.randint(0, most))).encode()


def test_any_change_of_a_text_leaves_chunks_that_give_it_back_with_its_line_numbers(monkeypatch):
    chance = random.Random(1)
    for _ in range(500):
        old = text(chance, 40)
        new = old[: chance.choice([len(old), chance.randint(0, len(old))])] + text(chance, 10)
        monkeypatch.setattr(packing, "CHUNK_BYTES", chance.randint(1, 12))
        stored = packing.pack(old)
        growth = packing.growth(stored.values(), new)
        if new.startswith(old):
            assert growth == len(new) - len(old)
        else:
            assert growth < 0 if old.startswith(new) else growth is None

        monkeypatch.setattr(packing, "CHUNK_BYTES", chance.randint(1, 12))  # another version may cut elsewhere
        cut, fresh = packing.repack(stored, new)
        before = b""
        for line, chunk in ({line: chunk for line, chunk in stored.items() if line < cut} | fresh).items():
            assert line == before.count(b"\n") + 1
            before += packing.unpack([chunk])
        assert before == new


def test_a_text_that_grows_is_packed_again_from_its_last_chunk_only(monkeypatch):
    monkeypatch.setattr(packing, "CHUNK_BYTES", 6)
    stored = packing.pack(b"line\n" * 10)
    assert packing.repack(stored, b"line\n" * 11)[0] == max(stored) == 9
