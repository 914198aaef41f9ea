import random
from dataclasses import replace

import pytest

from scoring import SETTINGS, Setting, ZeroMatch, count, read_corpus
from scoring.analysis.errors.explanation import Explanation, combined, explain_answer
from scoring.analysis.errors.kinds import Kind
from scoring.corpus.model import Entity, Mention, position
from tests.scoring import random_corpora
from tests.scoring.shorthand import chains, conllu, corpus

every_setting = pytest.mark.parametrize("setting", SETTINGS, ids=lambda setting: setting.name)


def explained(gold, answer, setting="head", **options):
    gold, answer = (corpus(side) if isinstance(side, str) else side for side in (gold, answer))
    return explain_answer(gold, answer, settings=[Setting.parse(setting)], **options)[setting]


def counts(explanation):
    return {kind.value: loss.count for kind, loss in explanation.errors.items() if loss.count}


def score(gold, answer, setting="head", **options):
    return count(gold, answer, settings=[Setting.parse(setting)], **options).scores()[setting].conll


def random_files(seed, **options):
    docs = random_corpora.random_pair(seed, **options)
    return [read_corpus(random_corpora.conllu(side), "file.conllu") for side in docs]


@pytest.mark.parametrize("zeros", ZeroMatch)
def test_a_perfect_answer_has_no_error_even_with_repeated_mentions(zeros):
    for seed in range(40):
        gold, _ = random_files(seed, shared_spans=0.5)
        for explanation in explain_answer(gold, gold, zeros=zeros).values():
            assert counts(explanation) == {}, seed
            assert all(loss.gain == 0 for loss in explanation.errors.values())


@pytest.mark.parametrize(("zeros", "shared_spans"), [(ZeroMatch.DEPENDENT, 0), (ZeroMatch.LINEAR, 0.4)])
def test_it_starts_from_the_score_and_mending_all_kinds_gives_what_gold_itself_scores(zeros, shared_spans):
    perfect = 0
    for seed in range(50):
        gold, answer = random_files(seed, shared_spans=shared_spans)
        scores, best = (count(gold, side, zeros=zeros).scores() for side in (answer, gold))
        for name, explanation in explain_answer(gold, answer, zeros=zeros).items():
            assert explanation.conll == pytest.approx(scores[name].conll), (seed, name)
            assert explanation.mended == pytest.approx(best[name].conll), (seed, name)
            assert all(sum(loss.upos.values()) == loss.count for loss in explanation.errors.values())
            perfect += explanation.mended == pytest.approx(100)
    # The others have only singletons, or a mention in two entities.
    assert perfect > (50 if shared_spans else 200)


BLANK = corpus(" / ".join(["w w w"] * 60))


def annotated(entities):
    """Each mention is a sentence's number, for its first two words, or (sentence, last word)."""

    def mention(place):
        sentence, last = place if isinstance(place, tuple) else (place, 2)
        return Mention(tuple(position(sentence, w) for w in range(1, last + 1)), position(sentence, 1))

    made = tuple(Entity(f"e{n}", tuple(sorted(map(mention, places)))) for n, places in enumerate(entities))
    return replace(BLANK, documents=(replace(BLANK.documents[0], entities=made),))


def damage(kind, entities, free):
    """Makes one error in the first entity, or in the first two."""
    first, second, *rest = entities
    return {
        Kind.SPAN: [[(first[0], 3), *first[1:]], second],
        Kind.CONFLATED: [first + second],
        Kind.EXTRA_MENTION: [[*first, free[0]], second],
        Kind.EXTRA_ENTITY: [first, second, free[:3]],
        Kind.DIVIDED: [first[:2], first[2:], second],
        Kind.MISSING_MENTION: [first[1:], second],
        Kind.MISSING_ENTITY: [second],
    }[kind] + rest


def random_entities(seed):
    rng = random.Random(seed)
    places = rng.sample(range(60), 60)
    return [[places.pop() for _ in range(rng.randint(4, 6))] for _ in range(8)], places


@every_setting
@pytest.mark.parametrize("kind", Kind)
def test_an_answer_damaged_in_one_way_shows_that_kind_alone(kind, setting):
    for seed in range(4):
        entities, free = random_entities(seed)
        damaged = damage(kind, entities[:4], free) + damage(kind, entities[4:], free[3:])
        found = explained(annotated(entities), annotated(damaged), setting.name)
        is_forgiven = kind is Kind.SPAN and setting.match == "head"
        assert counts(found) == ({} if is_forgiven else {kind: 2})
        assert (found.conll == pytest.approx(100)) == is_forgiven
        assert found.conll + found.errors[kind].gain == pytest.approx(100)


@every_setting
@pytest.mark.parametrize("kind", Kind)
def test_a_gain_is_what_the_scorer_gives_for_undoing_that_damage(kind, setting):
    entities, free = random_entities(0)
    gold = annotated(entities)
    for other in set(Kind) - {kind}:
        rest = damage(other, entities[4:], free[3:])
        before, after = annotated(damage(kind, entities[:4], free) + rest), annotated(entities[:4] + rest)
        gain = score(gold, after, setting.name) - score(gold, before, setting.name)
        assert explained(gold, before, setting.name).errors[kind].gain == pytest.approx(gain)


TANGLE = chains("aaaabbb..cc.."), chains("ppqqpp.pq..rr")


@pytest.mark.parametrize(
    ("kind", "number", "after"),
    [
        (Kind.CONFLATED, 1, "ppqqss.pq..rr"),
        (Kind.EXTRA_MENTION, 2, "ppqqpp.....rr"),
        (Kind.EXTRA_ENTITY, 1, "ppqqpp.pq...."),
        (Kind.DIVIDED, 1, "pppppp.pp..rr"),
        (Kind.MISSING_MENTION, 1, "ppqqppppq..rr"),
        (Kind.MISSING_ENTITY, 1, "ppqqpp.pqssrr"),
    ],
)
def test_mending_one_kind_leaves_the_others_in_a_tangle(kind, number, after):
    gold, found = corpus(TANGLE[0]), explained(*TANGLE)
    assert found.errors[kind].count == number
    assert found.conll + found.errors[kind].gain == pytest.approx(score(gold, corpus(chains(after))))


@pytest.mark.parametrize(
    ("gold", "answer", "without", "with_singletons"),
    [
        ("aaa", "ppq", {"missing-mention": 1}, {"divided": 1}),
        ("aab", "ppp", {"extra-mention": 1}, {"conflated": 1}),
        ("aab", "pp.", {}, {"missing-entity": 1}),
        ("aa", "p.", {"missing-entity": 1}, {"missing-mention": 1}),
        ("aa", "..", {"missing-entity": 1}, {"missing-entity": 1}),
        ("..", "pp", {"extra-entity": 1}, {"extra-entity": 1}),
        ("..", "..", {}, {}),
    ],
)
def test_the_setting_decides_what_a_singleton_is(gold, answer, without, with_singletons):
    assert counts(explained(chains(gold), chains(answer))) == without
    assert counts(explained(chains(gold), chains(answer), "head+singletons")) == with_singletons


def test_a_mend_that_leaves_a_singleton_drops_it_as_the_scorer_would():
    found = explained(chains("aabb."), chains("ppq.q"))
    after = score(corpus(chains("aabb.")), corpus(chains("ppq..")))
    assert found.conll + found.errors[Kind.EXTRA_MENTION].gain == pytest.approx(after)


@pytest.mark.parametrize(
    ("answer", "refused_by"),
    [
        ("the big|(p--2 dog|p) barks it|(p--1)", {"exact"}),
        ("the|(p--3 big dog barks|p) it|(p--1)", {"partial", "exact"}),
        ("the|(p--1 big dog|p) barks it|(p--1)", {"head"}),
    ],
)
@every_setting
def test_the_match_decides_what_a_span_error_is(answer, refused_by, setting):
    found = explained("the|(a--3 big dog|a) barks it|(a--1)", answer, setting.name)
    assert counts(found) == ({"span": 1} if setting.match in refused_by else {})


def test_the_example_of_a_wrong_head_names_both_heads():
    found = explained("the|(a--2 dog|a) it|(a--1)", "the|(p--1 dog|p) it|(p--1)")
    assert [excerpt.described for excerpt in found.errors[Kind.SPAN].examples[0].excerpts] == [
        "gold, sentence 1: [the dog] it (head: dog)",
        "answer, sentence 1: [the dog] it (head: the)",
    ]


def test_a_mention_nested_in_a_missed_one_is_no_span_error():
    found = explained("his|(a--2 father|a) he|(a--1) him|(a--1)", "his|(p--1) father he|(p--1) him|(p--1)")
    assert counts(found) == {"extra-mention": 1, "missing-mention": 1}


def test_without_heads_overlap_finds_span_errors_and_the_lack_of_tags_is_named():
    found = explained("the|(a big dog|a) it|(a)", "the big|(p dog|p) it|(p)", "exact")
    assert counts(found) == {"span": 1}
    assert found.tags == []
    assert found.as_dict()["notes"][0].startswith("There is no breakdown by UPOS")


def test_a_zero_in_another_place_is_an_error_only_when_matched_by_position():
    sides = "Ann|(a--1) 2:nsubj|(a--1) left", "Ann|(p--1) left 2:nsubj|(p--1)"
    assert counts(explained(*sides)) == {}
    found = explained(*sides, zeros=ZeroMatch.LINEAR)
    assert found.errors[Kind.EXTRA_MENTION].upos == found.errors[Kind.MISSING_MENTION].upos == {"zero": 1}


def test_a_zero_that_loses_its_credit_in_another_zeros_place_is_a_span_error():
    gold = "A|(a--1) 1:nsubj|(a--1) B|(b--1) 2:obj|(b--1) C"
    found = explained(gold, "A|(a--1) B|(b--1) 1:nsubj|(a--1) C 2:obj|(b--1)")
    assert counts(found) == {"span": 1}
    assert found.conll < 100 == pytest.approx(found.conll + found.errors[Kind.SPAN].gain)


def test_a_mention_repeated_in_a_second_entity_is_extra_there():
    found = explained(chains("aabb"), "w|(p--1) w|(p--1)(q--1) w|(q--1) w|(q--1)")
    assert counts(found) == {"extra-mention": 1}
    assert found.conll + found.errors[Kind.EXTRA_MENTION].gain == pytest.approx(100)


def tagged(text):
    data = conllu(text)
    for form, tag, parent in [("the", "DET", 2), ("dog", "NOUN", 0), ("it", "PRON", 0)]:
        data = data.replace(f"\t{form}\t_\t_\t_\t_\t0", f"\t{form}\t_\t{tag}\t_\t_\t{parent}")
    return read_corpus(data.encode(), "gold.conllu")


def test_errors_carry_golds_tag_of_a_named_or_derived_head():
    gold = tagged("the|(a dog|a) / it|(a) w|(a) / w|(a) w|(a)")
    found = explained(gold, "the dog / it w / w|(p) w|(p)")
    assert found.errors[Kind.MISSING_MENTION].upos == {"NOUN": 1, "PRON": 1, "unknown": 1}
    assert found.why_untagged.startswith("The tag is unknown")


def test_an_example_shows_the_mentions_in_their_sentences_and_says_where():
    gold = "x // Ann|(a--1) met her|(a--1) / then she|(a--1) 2:obj|(a--1) left"
    answer = "x // Ann|(p--1) met her|(p--1) / then she|(q--1) 2:obj|(q--1) left"
    found = explained(gold, answer, dataset="en")
    [example] = found.errors[Kind.DIVIDED].examples
    assert (example.dataset, example.document, example.document_number, example.sentence) == (
        "en",
        "d2",
        2,
        2,
    )
    assert [(e.sentence, e.text) for e in example.excerpts] == [
        (1, "Ann met [her]"),
        (2, "then [she] ∅ left"),
    ]
    assert Explanation.from_dict(found.as_dict()) == found


def test_a_long_sentence_is_cut_around_its_mention():
    words = " ".join(["w"] * 500)
    found = explained(f"{words} a|(a--1 {words} b|a) {words} c|(a--1)", f"{words} a {words} b {words} c")
    first, second = found.errors[Kind.MISSING_ENTITY].examples[0].excerpts
    assert first.mention.startswith("a w") and first.mention.endswith("w b") and len(first.text) < 100
    assert second.text.startswith("… w") and second.text.endswith("[c]")


def test_datasets_add_their_counts_and_average_their_gains_with_an_unscored_one_as_zero():
    one = explained(*TANGLE)
    three = combined([one, None, one])
    assert counts(three) == {kind: 2 * number for kind, number in counts(one).items()}
    assert three.errors[Kind.DIVIDED].gain == pytest.approx(one.errors[Kind.DIVIDED].gain * 2 / 3)
    assert three.mended == pytest.approx(200 / 3)
