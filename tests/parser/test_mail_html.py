import pytest

from parser.mail.model import SENTINEL
from tests.support.raw_mail import read_html, texts

WROTE = "On Mon, 4 Jan 2027 at 09:15, Fieldpost &lt;<a href='mailto:o@club.example'>o@club.example</a>&gt; wrote:"


@pytest.mark.parametrize(
    ("html", "lines"),
    [
        ("<div>a<br></div><div><br></div><div>b</div>", ["a", "", "b"]),
        ("a<br>\n<br>\nb", ["a", "", "b"]),
        ("<P>move\n  <b>First</b> <i> Spear</i>&nbsp;&amp; Co<p>b", ["move First Spear & Co", "b"]),
        ("<ol>\n<li>a<li>b<ul><li>c</ul></ol>", ["a", "b", "c"]),
        ("<pre>a\n\n  b</pre>c", ["a", "", "  b", "c"]),
        ("<div style='white-space: pre-wrap'>a\nb</div>", ["a", "b"]),
        (
            "x<table><tr><td><p>HQ</p></td> <td><p>Baron</p></td><td>90<tr><td>a<td>b</table>",
            ["x", "HQ\tBaron\t90", "a\tb"],
        ),
        ("<a title='1 > 0'>a</a> < b <ann@x.example>", ["a < b <ann@x.example>"]),
        ("<![if !supportLists]>1. <![endif]>a<!--[if mso]>b<![endif]-->", ["1. a"]),
        ("<div style='font-size:0'>a<p style='font-size:14px'>b</p></div>", ["b"]),
        ("move to <s>Ford</s> Oris", ["move to Oris"]),
        ("&#" + "9" * 5000 + ";", ["\ufffd;"]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_lines_are_those_that_a_reader_sees(html, lines):
    assert [line.text for line in read_html(html).lines] == lines


@pytest.mark.parametrize(
    "hidden",
    [
        "<style>resign</style>",
        "<script>if (a<b) resign</script>",
        "<head><title>resign</title></head>",
        "<!-- <p>resign</p> -->",
        "<div style='DISPLAY: none'><div>resign</div><br>resign</div>",
        "<p hidden>resign</p>",
        "<span style='opacity:0'>resign</span>",
    ],
)
def test_hidden_text_gives_no_line(hidden):
    assert [line.text for line in read_html(f"{hidden}approve").lines] == ["approve"]


@pytest.mark.parametrize(
    "html",
    [
        f"<div class=gmail_quote><div class=gmail_attr>{WROTE}<br></div><blockquote>resign</blockquote>approve</div>",
        f"<div class=moz-cite-prefix>Ann:</div><blockquote type=cite>{SENTINEL}<p>resign</blockquote><p>approve",
        "<blockquote>a<blockquote>b</blockquote>resign</blockquote>approve",
        "<div><blockquote></div>resign</blockquote></div>approve",
        "<div>&gt; resign</div><div>approve</div>",
        f"<div id=Signature>Ann</div>{WROTE}<blockquote>resign</blockquote>approve",
        "<div class=protonmail_signature_block-empty><br></div>approve",
    ],
)
def test_an_answer_after_a_blockquote_is_typed(html):
    assert texts(read_html(html)) == ["approve"]


@pytest.mark.parametrize(
    "rest",
    [
        "<div class='ydp1f yahoo_quoted'><div>resign</div></div>",
        "<div name='quote'>resign</div>",
        "<hr><div id='x_divRplyFwdMsg'>Fieldpost</div><div>resign</div>",
        "<div class=gmail_quote>resign</div>",
        "<div class=moz-forward-container>resign</div>",
        "<div class=gmail_signature>Ann<br>resign</div>",
        f"<div>{WROTE}</div><div>resign</div>",
        f"<p>{SENTINEL}</p><p>resign</p>",
        "<blockquote>resign",
    ],
)
def test_each_mark_of_an_earlier_mail_holds_by_itself(rest):
    mail = read_html(f"approve{rest}")
    assert texts(mail) == ["approve"]
    assert mail.lines[-1].text == "resign"


def test_an_indented_order_is_reported_and_not_lost():
    mail = read_html("<blockquote style='margin:0 0 0 40px;border:none;padding:0px'>resign</blockquote>approve")
    assert (texts(mail, "below"), texts(mail)) == (["resign"], ["approve"])
