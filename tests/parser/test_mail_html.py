import pytest

from parser.mail.model import SENTINEL
from tests.support.raw_mail import read_html, read_text, texts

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
        ("<style>@media (max-width: 9em) {.a {display: none}} b.a {display: none}</style><p class=a>a", ["a"]),
        ("<p><span style='mso-list:Ignore'>iv.<span>&nbsp; </span></span>a", ["•   a"]),
        ("<p>a<p><span style='font-family:Symbol'>Þ</span>b<span style='font-family:Wingdings'>J</span>", ["a", "• b"]),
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
        "<style>span.s1 {text-decoration: line-through}</style><span class='s2 s1'>resign</span>",
        "<style type='text/css'><!-- /* Word */ p.A, .Old\n{color:red; text-decoration-line:line-through;} --></style>"
        "<p class=Old>resign</p>",
        "<style>@import 'x'; @media print {p {color: red}} #draft {display: none}</style><div id=draft>resign</div>",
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
        "<div name=messageReplySection><blockquote type=cite>resign</blockquote>approve</div>",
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
        "<div name='messageReplySection'><div>resign</div></div>",
        "<div data-marker='__QUOTED_TEXT__'>resign</div>",
        "<div id='original-content'>resign</div>",
        "<div class='quoted-text'>resign</div>",
        "<div id='_originalContent'>resign</div>",
        "<div name='messageSignatureSection'>resign</div>",
    ],
)
def test_each_mark_of_an_earlier_mail_holds_by_itself(rest):
    mail = read_html(f"approve{rest}")
    assert texts(mail) == ["approve"]
    assert mail.lines[-1].text == "resign"


def test_an_indented_order_is_reported_and_not_lost():
    mail = read_html("<blockquote style='margin:0 0 0 40px;border:none;padding:0px'>resign</blockquote>approve")
    assert (texts(mail, "below"), texts(mail)) == (["resign"], ["approve"])


@pytest.mark.parametrize(
    "indent",
    ["margin:0 0 0 40px;border:none;padding:0px", "margin: 0 0 0 40px; border: 0", "margin-top:0;margin-bottom:0"],
)
@pytest.mark.parametrize(
    ("subject", "quote"), [("This week", ""), ("Re: x", f"{WROTE}<blockquote>resign</blockquote>")]
)
def test_an_indent_is_typed_where_it_cannot_be_the_quote(indent, subject, quote):
    html = f"<blockquote style='{indent}'>approve</blockquote><div>status</div>{quote}"
    assert texts(read_text(html, content_type="text/html", subject=subject)) == ["approve", "status"]


@pytest.mark.parametrize("wrapper", ["gmail_quote gmail_quote_container", "protonmail_quote"])
def test_a_wrapper_that_is_left_in_a_new_mail_quotes_nothing_without_an_attribution(wrapper):
    html = f"Hello<div class='{wrapper}'><div>approve</div></div><div class='{wrapper}'>{WROTE}<br>resign</div>"
    assert texts(read_text(html, content_type="text/html", subject="This week")) == ["Hello", "approve"]
