"""Unicode and Western Windows text is always right. Any other is shown, and can be set."""

import pytest

from bearing_core.recordings import Layout, ReadOptions
from harness.samples import SIGNAL, loaded_from, only, read_uploads, wav

WESTERN = ["vibração", "Größe", "Wälzkörper", "Accélération", "à vide", "dañado", "Tärinä"]
OTHERS = [("正常", "gbk"), ("外輪きず", "cp932"), ("норма", "cp1251"), ("Łożysko", "cp1250")]


def table(word):
    return f"{word} (m/s²),label\n" + "".join(f"{value:.5f},{word}\n" for value in SIGNAL[0])


def with_labels(word, encoding):
    text = f"file,label\na.wav,{word}\nb.wav,inner\n"
    return [("a.wav", wav()), ("b.wav", wav()), ("labels.csv", text.encode(encoding))]


@pytest.mark.parametrize(
    ("word", "encoding"),
    [(word, "cp1252") for word in WESTERN]
    + [(w, e) for w in ("Größe", "正常") for e in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le")],
)
def test_unicode_and_western_text_needs_no_option(word, encoding):
    recording = only(loaded_from(table(word).encode(encoding)))
    assert (recording.channel_names, recording.channels[0].unit) == ((word,), "m/s²")
    assert recording.label == word
    assert read_uploads(with_labels(word, encoding)).recordings[0].label == word


@pytest.mark.parametrize(("word", "encoding"), OTHERS)
def test_any_other_encoding_is_pointed_out_and_can_be_set(word, encoding):
    files = [("a.csv", table(word).replace("²", "2").encode(encoding))]
    guessed = read_uploads(files)
    assert f"Read as cp1252. If “{only(guessed).label}” is garbled" in guessed.notes[0]
    answered = ReadOptions().answering(guessed.layouts[0], Layout(encoding=encoding))
    assert only(read_uploads(files, answered)).label == word


@pytest.mark.parametrize(("word", "encoding"), OTHERS)
def test_a_labels_file_follows_the_encoding_that_is_given(word, encoding):
    files = with_labels(word, encoding)
    assert any("labels.csv: Read as cp1252" in note for note in read_uploads(files).notes)
    given = ReadOptions(layout=Layout(encoding=encoding))
    assert read_uploads(files, given).recordings[0].label == word
