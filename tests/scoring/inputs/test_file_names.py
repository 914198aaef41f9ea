import pytest

from scoring.inputs.file_names import dataset_name, find_answers


@pytest.mark.parametrize(
    ("file_name", "dataset"),
    [
        ("es_ancora-corefud-minidev.conllu", "es_ancora"),
        ("a/b/es_ancora.txt", "es_ancora"),
        ("out\\x-corefud\\es_ancora.json", "es_ancora"),
        ("ES_Ancora-CorefUD-test.CONLLU", "ES_Ancora"),
        ("my.corpus-v2.conllu", "my.corpus-v2"),
        ("README", "README"),
    ],
)
def test_a_dataset_is_named_by_its_file_up_to_corefud_else_by_the_stem(file_name, dataset):
    assert dataset_name(file_name) == dataset


@pytest.mark.parametrize(
    "name",
    [
        "es_ancora.conllu",
        "./es_ancora.txt",
        "../../es_ancora.json",
        "run 1/deep/er/es_ancora-corefud-minidev.conllu",
        "C:\\out\\ES_ANCORA-COREFUD-TEST.TXT",
    ],
)
def test_a_file_is_found_at_any_depth_in_any_case_and_format(name):
    found = find_answers([name], ["es_ancora"])
    assert (found.files, found.problems, found.ignored) == ({"es_ancora": name}, {}, ())


def test_a_decomposed_file_name_finds_its_dataset():
    assert find_answers(["c\u030ces\u030c.txt"], ["češ"]).files.keys() == {"češ"}


def test_strays_are_ignored_and_listed():
    strays = [
        "__MACOSX/out/es_ancora.conllu",
        "out/._es_ancora-corefud-dev.conllu",
        "out/.DS_Store",
        "out/.ipynb_checkpoints/es_ancora-corefud-dev-checkpoint.conllu",
        "out/es_ancora-corefud-dev.conllu~",
        "out/es_ancora-corefud-dev.log",
        "out/en_gum.conllu",
        "README.txt",
    ]
    found = find_answers([*strays, "out/es_ancora.conllu"], ["es_ancora"])
    assert found.files == {"es_ancora": "out/es_ancora.conllu"}
    assert found.ignored == tuple(sorted(strays))


def test_two_candidates_are_an_error_that_names_both_and_spares_other_datasets():
    found = find_answers(
        ["a/cs_pdt.conllu", "b/CS_PDT-corefud-dev.txt", "cs_pcedt.txt"], ["cs_pdt", "cs_pcedt"]
    )
    assert found.files == {"cs_pcedt": "cs_pcedt.txt"}
    assert found.problems["cs_pdt"].code == "ambiguous-dataset"
    assert "'a/cs_pdt.conllu', 'b/CS_PDT-corefud-dev.txt'" in found.problems["cs_pdt"].message


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("es-ancora.conllu", "rename"),
        ("es_anocra-corefud-dev.conllu", "rename"),
        ("es_ancora.out", "rename"),
        ("pred_es_ancora_final.conllu", "rename"),
        ("es_ancora/output.conllu", "rename"),
        ("es_ancora.tar.gz", "unpack"),
        ("answers.zip", "unpack"),
        (".out/es_ancora.conllu", "hidden folder"),
    ],
)
def test_a_missing_dataset_points_at_the_near_miss(name, advice):
    problem = find_answers(["README.txt", name], ["es_ancora"]).problems["es_ancora"]
    assert problem.code == "missing-dataset"
    assert f"'{name}'" in problem.message
    assert advice in problem.message


def test_another_datasets_file_is_not_offered_as_a_near_miss():
    found = find_answers(["ca_ancora.conllu", "notes.txt"], ["es_ancora", "ca_ancora"])
    assert "'" not in found.problems["es_ancora"].message
