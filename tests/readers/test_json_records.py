"""JSON as pandas, R and the services write it. All texts are invented."""

import json

import pandas
import pytest

from spacy_pubent.errors import PubentError
from spacy_pubent.readers import json_records

TEXTS = ["Olaf Scholz lobte die Grünen.", "Die SPD tagt."]
ROWS = [{"id": n, "date": f"2021-03-0{n}", "text": text} for n, text in enumerate(TEXTS, 1)]
EXPECTED = [(str(row["id"]), row["date"], row["text"]) for row in ROWS]
FRAME = pandas.DataFrame(ROWS).astype({"date": "datetime64[ms]"})
CUT, WHOLE = "RT @spd: Olaf Scholz und…", "Olaf Scholz und Angela Merkel"


def lines(*values):
    return "".join(json.dumps(value) + "\n" for value in values)


def bodies(found):
    return [list(document.texts.values())[-1] for document in found]


def with_ids(found):
    return [(d.id, d.date, text) for d, text in zip(found, bodies(found), strict=True)]


@pytest.mark.filterwarnings("ignore:The default .*epoch")
@pytest.mark.parametrize("orient", ["columns", "index", "records", "split", "table"])
@pytest.mark.parametrize("indent", [None, 2])
def test_every_layout_of_pandas(read, orient, indent):
    assert with_ids(read({"a.json": FRAME.to_json(orient=orient, indent=indent)})) == EXPECTED


ENVELOPES = {
    "api": {"data": ROWS, "meta": {"title": "Suche"}, "errors": [{"title": "Not Found"}]},
    "message": {"message": "all is well", "timestamp": 1700000000, "result": {"items": ROWS}},
    "titled": {"title": "Mein Korpus", "date": "2024-01-01", "articles": ROWS},
    "named like a text": {"content": ROWS, "totalPages": 1},
    "by outlet": {"taz": ROWS[:1], "Welt": ROWS[1:]},
    "pages": [{"results": ROWS[:1]}, {"results": []}, {"results": ROWS[1:]}],
    "lists of lists": [[row] for row in ROWS],
    "by column": {key: [row[key] for row in ROWS] for key in ROWS[0]},
    "ragged": json.loads(FRAME.to_json(date_format="iso")) | {"page": {"1": 7}},
    "boxed by R": [{key: [value] for key, value in row.items()} for row in ROWS],
    "wrapped": [{"id": r["id"], "date": r["date"], "article": {"text": r["text"]}} for r in ROWS],
    "search hits": {"hits": {"hits": [{"_score": 1, "_source": row} for row in ROWS]}},
    "mongo": [
        {"_id": {"$oid": str(r["id"])}, "date": {"$date": r["date"]}, "text": r["text"]}
        for r in ROWS
    ],
    "with comments": [row | {"comments": [{"id": 9, "text": "Nein."}]} for row in ROWS],
}


@pytest.mark.parametrize("name", ENVELOPES)
def test_the_records_are_found_in_any_envelope(read, name):
    assert with_ids(read({"a.json": json.dumps(ENVELOPES[name])})) == EXPECTED


def test_a_list_is_read_piece_by_piece(read, monkeypatch):
    monkeypatch.setattr(json_records, "_CHUNK", 7)
    assert with_ids(read({"a.json": json.dumps(ROWS, indent=1)})) == EXPECTED


def test_the_user_can_say_where_records_and_text_are(read):
    post = {"text": "Frage", "replies": [{"n": {"at": "2021"}, "says": [{"de": "Die SPD."}]}]}
    [found] = read({"a.jsonl": lines(post)}, records="replies", texts=("says.de",), date="n.at")
    assert (found.texts, found.date) == ({"says.de": "Die SPD."}, "2021")
    assert found.other["parent.text"] == "Frage"


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (["Es sprach Merkel", "Scholz nicht."], "Es sprach Merkel\n\nScholz nicht."),
        (["Olaf", "Scholz", "kam"], "Olaf Scholz kam"),
        ({"rendered": "<p>Die SPD</p>", "protected": False}, "Die SPD"),
        ([{"type": "p", "text": "Die SPD"}, {"text": "Die CDU"}], "Die SPD\n\nDie CDU"),
        ({"html": "<b>Die SPD</b>", "text": "Die SPD"}, "Die SPD"),
    ],
)
def test_a_nested_text_is_never_read_as_its_serialisation(read, value, text):
    assert bodies(read({"a.jsonl": lines({"id": 1, "text": value})})) == [text]
    table = pandas.DataFrame({"id": [1], "text": [value]})
    assert bodies(read({"a.csv": table.to_csv()})) == [text]
    assert bodies(read({"a.parquet": table.to_parquet()})) == [text]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lines({"id": 1, "text": {"de": "Ja", "en": "Yes"}}), "columns id, text.de, text.en"),
        (json.dumps({"n": 1, "data": [{"nr": 1, "wortlaut": "a"}]}), "columns nr, wortlaut"),
        (FRAME[["id", "text"]].to_json(orient="values"), 'orient="records"'),
        (json.dumps(ROWS, indent=1)[:-1], "it ends too early"),
        (json.dumps(ROWS, indent=1).replace('"date":', "date:"), "line 4: it is no JSON"),
        ('{"text": ' + "[" * 100_000, "nested several hundred levels"),
    ],
    ids=range(6),
)
def test_what_cannot_be_read_is_refused_with_its_cause(read, content, message):
    with pytest.raises(PubentError, match=message):
        read({"a.json": content})


def test_an_object_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(json_records, "_CHUNK", 10)
    monkeypatch.setattr(json_records, "_LARGEST_VALUE", 100)
    assert with_ids(read({"a.json": json.dumps(ROWS)})) == EXPECTED
    with pytest.raises(PubentError, match="an object of over 100 characters"):
        read({"a.json": json.dumps({"data": ROWS})})


@pytest.mark.parametrize("depth", [600, 100_000])
def test_a_line_that_is_nested_too_deeply_fails_alone(read, depth):
    failure, document = read(
        {"a.jsonl": '{"a":' * depth + "1" + "}" * depth + "\n" + lines(ROWS[0])}
    )
    assert failure.is_failure and "nested" in failure.reason and document.id == "1"


def test_an_item_without_text_is_a_failure(read):
    found = read({"a.json": json.dumps({"data": [ROWS[0], {"id": 7}]})})
    assert (found[1].place, found[1].doc_id) == ("a.json, item 1, record 2", "7")


V1 = {
    "id": 1050118621198921700,
    "id_str": "1050118621198921728",
    "created_at": "Wed Mar 31 23:30:00 +0000 2021",
    "source": '<a href="http://twitter.com">Twitter for iPhone</a>',
    "user": {"screen_name": "eva", "created_at": "Wed Mar 31 23:30:00 +0000 2010"},
}


@pytest.mark.parametrize(
    "texts",
    [
        {"text": WHOLE},
        {"full_text": WHOLE, "quoted_status": {"full_text": "Anderes"}},
        {"text": CUT, "extended_tweet": {"full_text": WHOLE}},
        {"full_text": CUT, "retweeted_status": {"full_text": WHOLE}},
        {"text": CUT, "retweeted_status": {"text": CUT, "extended_tweet": {"full_text": WHOLE}}},
    ],
)
def test_a_tweet_of_the_first_api_is_read_whole(read, texts):
    tweet = V1 | texts
    for files in (
        {"a.jsonl": lines(tweet)},
        {"a.json": json.dumps({"statuses": [tweet], "search_metadata": {"count": 1}})},
        {"a.csv": pandas.json_normalize(tweet).to_csv()},
        {"a.csv": pandas.DataFrame([tweet]).to_csv()},
    ):
        for named in ((), (next(iter(texts)),)):
            [found] = read(files, texts=named)
            assert with_ids([found]) == [(V1["id_str"], "2021-03-31", WHOLE)]
            assert found.other["account"] == "eva" and "source" not in found.other


def test_pages_and_flattened_tweets_of_the_second_api(read):
    tweet = {"id": "2", "created_at": "2021-03-31T09:00:00.000Z", "author_id": "7", "text": CUT}
    original, user = {"id": "1", "text": WHOLE, "author_id": "8"}, {"id": "7", "username": "eva"}
    quote = tweet | {"id": "3", "text": "Ja", "referenced_tweets": [{"type": "quoted", "id": "1"}]}
    retweet = tweet | {"referenced_tweets": [{"type": "retweeted", "id": "1"}]}
    includes = {"tweets": [original], "users": [user]}
    flattened = tweet | {"author": user, "referenced_tweets": [{"type": "retweeted"} | original]}
    for content in (
        lines({"data": [retweet, quote], "includes": includes}, {"meta": {"result_count": 0}}),
        lines(*({"data": one, "includes": includes} for one in (retweet, quote))),
        lines(flattened, quote | {"author": user}),
    ):
        found = read({"a.jsonl": content})
        assert [(d.id, d.texts["text"], d.other["account"]) for d in found] == [
            ("2", WHOLE, "eva"),
            ("3", "Ja", "eva"),
        ]


def test_tweets_as_twarc_csv_writes_them(read):
    table = "id,author_id,created_at,text,source,author.username\n"
    [found] = read({"a.csv": table + "2,7,2021-03-31,Heute:\\nSPD &amp; CDU,Twitter Web App,eva\n"})
    assert (found.texts, found.other["account"]) == ({"text": "Heute:\nSPD & CDU"}, "eva")


def test_mastodon_and_bluesky(read):
    boost = {"id": "1", "created_at": "2023-03-07T09:00:00Z", "content": ""}
    boost |= {"account": {"acct": "eva"}, "reblog": {"content": f"<p>{WHOLE}</p>"}}
    post = {"uri": "at://1", "cid": "c", "author": {"handle": "eva"}}
    post |= {"record": {"text": WHOLE, "createdAt": "2023-03-07T09:00:00Z"}}
    feed = {"feed": [{"post": post, "reply": {"parent": post | {"uri": "at://2"}}}]}
    found = read({"a.json": json.dumps([boost]), "b.json": json.dumps(feed)})
    assert with_ids(found) == [("1", "2023-03-07", WHOLE), ("at://1", "2023-03-07", WHOLE)]
    assert [document.other["account"] for document in found] == ["eva", "eva"]


def test_telegram_with_several_chats(read):
    def chat(number, name, text):
        message = {"id": 2, "type": "message", "date_unixtime": "1617233400", "text": text}
        service = message | {"id": 1, "type": "service", "text": ""}
        return {"name": name, "id": number, "messages": [service, message]}

    bold = [{"type": "bold", "text": "Die S"}, {"type": "italic", "text": "PD tagt."}]
    chats = [
        chat(7, "Kurier", ["Olaf ", {"type": "bold", "text": "Scholz"}]),
        chat(8, "Bote", bold),
    ]
    export = {"about": "Export", "chats": {"list": [*chats, {"id": 9, "messages": []}]}}
    found = read({"result.json": json.dumps(export, indent=1)})
    assert [(d.id, d.date, d.other["outlet"], d.texts["text"]) for d in found] == [
        ("7/2", "2021-03-31", "Kurier", "Olaf Scholz"),
        ("8/2", "2021-03-31", "Bote", "Die SPD tagt."),
    ]


def test_fundus_keeps_the_order_of_headings_and_paragraphs(read):
    sections = [{"headline": [f"Teil {n}"], "paragraphs": [f"Absatz {n}"]} for n in (1, 2)]
    body = {"sections": sections, "summary": ["Der Vorspann"]}
    article = {"title": "Titel", "publishing_date": "2023-03-07 10:15:00+01:00", "body": body}
    text = "Der Vorspann\n\nTeil 1\n\nAbsatz 1\n\nTeil 2\n\nAbsatz 2"
    for content in (json.dumps({"Bote": [article]}), lines(article | {"publisher": "Bote"})):
        [found] = read({"a.json": content})
        assert found.texts == {"title": "Titel", "text": text}
        assert (found.date, found.other["outlet"]) == ("2023-03-07", "Bote")


def test_reddit_with_replies(read):
    def listing(*things):
        return {"kind": "Listing", "data": {"children": [{"data": thing} for thing in things]}}

    common = {"subreddit": "de", "created_utc": 1617233400.0, "created": 1617262200.0}
    reply = common | {"id": "c", "body": "Nein", "replies": ""}
    comment = common | {"id": "b", "body": "Ja", "replies": listing(reply)}
    post = common | {"id": "a", "title": "Frage", "selftext": "Wer?"}
    found = read({"a.json": json.dumps([listing(post), listing(comment)])})
    assert with_ids(found) == [
        (n, "2021-03-31", t) for n, t in zip("abc", ["Wer?", "Ja", "Nein"], strict=True)
    ]


def test_news_please_fills_only_one_of_two_columns_of_text(read):
    article = {"title": "Titel", "text": None, "maintext": "Die SPD.", "date_publish": "None"}
    [found] = read({"a.json": json.dumps(article, indent=4)})
    assert (found.texts, found.date) == ({"title": "Titel", "maintext": "Die SPD."}, "")


def test_wikinews_has_its_id_title_and_date_in_its_name(read):
    article = {"documentName": "7 - SPD (Berlin) - neu (2005-11-01)", "originalText": TEXTS[0]}
    [found] = read({"a.json": json.dumps(article | {"sentences": ROWS * 9}, indent=4)})
    assert (found.id, found.date) == ("7", "2005-11-01")
    assert found.texts == {"title": "SPD (Berlin) - neu", "text": TEXTS[0]}
