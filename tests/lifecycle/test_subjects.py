from tests.chats import chat


def test_a_subject_that_keeps_coming_back_holds_one_value_in_any_wording(memory):
    said = [
        "Remember that the barcode symbology is EAN13.",
        "We use EAN13 as the barcode symbology.",
        "fyi our barcode symbology is EAN13",
        "The barcode symbology is no longer EAN13. It's Code128 now.",
        "Is the barcode symbology QR?",
        "Maybe the barcode symbology should be QR.",
        "Stick with Code128 for the barcode symbology.",
    ]
    memory.ingest([chat(day, text) for day, text in enumerate(said)])
    [held] = [entry for entry in memory.entries() if entry.key and entry.status == "active"]
    assert (held.value, held.said_in) == ("code128", 2)
    assert [entry.id for entry in memory.brief().items] == [held.id]
    memory.ingest(chat(9, said[1]))
    assert [entry.value for entry in memory.brief().items] == ["ean13"]


def test_a_state_that_comes_and_goes_is_no_subject(memory):
    states = ("broken", "green", "slow", "broken")
    memory.ingest([chat(day, f"The nightly build is {state}.") for day, state in enumerate(states)])
    assert not [entry for entry in memory.entries() if entry.key]
