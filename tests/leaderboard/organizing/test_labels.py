import pytest

from leaderboard.organizing.labels import guess_label, guess_language


@pytest.mark.parametrize(
    ("name", "language", "label"),
    [
        ("es_ancora", "es", "Spanish-AnCora"),
        ("grc_proiel", "grc", "Ancient Greek-PROIEL"),
        ("cs_faust", "cs", "Czech-Faust"),
        ("de", "de", "German"),
        ("qq_new", "qq", "qq_new"),
        ("dev", "", "dev"),
    ],
)
def test_a_label_and_a_language_are_guessed_from_the_name(name, language, label):
    assert (guess_language(name), guess_label(name)) == (language, label)
